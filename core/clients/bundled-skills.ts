/** The skills that Claude Code ships with, and lists whatever a team has installed. */
export const BUNDLED_SKILLS: ReadonlySet<string> = new Set([
  'claude-api',
  'code-review',
  'deep-research',
  'fewer-permission-prompts',
  'init',
  'keybindings-help',
  'loop',
  'review',
  'run',
  'schedule',
  'security-review',
  'simplify',
  'update-config',
  'verify',
]);
