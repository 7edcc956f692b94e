export interface LintFinding {
  /** In SKILL.md, from 1. */
  line: number;
  rule: string;
  /** An error breaks the Agent Skills format or the skill itself. A warning is advice. */
  severity: 'error' | 'warning';
  message: string;
  fix: string;
}

export function error(rule: string, line: number, message: string, fix: string): LintFinding {
  return { line, rule, severity: 'error', message, fix };
}

export function warning(rule: string, line: number, message: string, fix: string): LintFinding {
  return { line, rule, severity: 'warning', message, fix };
}
