import type { TokenCounter } from '@/core/count-tokens';
import { formatCount } from '@/core/format/number';
import { ADVISED_LINES, ADVISED_TOKENS } from '@/core/skills/parse-skill';
import { validName } from '@/core/skills/skill-name';
import { error, type LintFinding, warning } from './finding';
import { type Line, named, type Outline, type Section } from './outline';

const MOST_NAMED = 5;

/** Whether the body fits the advised budget, and which sections to move out if not. */
export function checkSize({ lines, first, sections }: Outline, count: TokenCounter): LintFinding[] {
  const tokensOf = (from: number, to: number): number => count(lines.slice(from - 1, to).join('\n'));
  const size = { tokens: tokensOf(first, lines.length), lines: lines.length - first + 1 };
  if (lines.slice(first - 1).every((line) => line.trim() === '')) {
    return [warning('body-empty', lines.length, 'The skill has no instructions.', 'Write them after the frontmatter.')];
  }
  const left = { ...size };
  const fits = (): boolean => left.tokens <= ADVISED_TOKENS && left.lines <= ADVISED_LINES;
  if (fits()) return [];

  const largest = sections
    .map((section) => ({ ...section, tokens: tokensOf(section.line, section.last_line) }))
    .sort((a, b) => b.tokens - a.tokens);
  const moves: string[] = [];
  for (const section of largest.slice(0, MOST_NAMED)) {
    if (fits()) break;
    moves.push(`${named(section)} to references/${validName(section.title)}.md`);
    left.tokens -= section.tokens;
    left.lines -= section.last_line - section.line + 1;
  }
  const message = `The body has ${formatCount(size.tokens)} tokens in ${formatCount(size.lines)} lines; the budget is ${formatCount(ADVISED_TOKENS)} tokens and ${ADVISED_LINES} lines.`;
  const fix =
    moves.length === 0
      ? 'Divide it with headings, then move what is seldom needed to files under references/.'
      : `Move ${moves.join(', ')}, and link to ${moves.length > 1 ? 'them' : 'it'}. That leaves about ${formatCount(Math.max(0, left.tokens))} tokens.`;
  return [(size.tokens > 2 * ADVISED_TOKENS ? error : warning)('body-size', largest[0]?.line ?? first, message, fix)];
}

const STEPS = 15;
/** Fewer steps than this are a list, not a process. */
const PROCESS_STEPS = 3;
const LONG_LIST = 10;

const STEP_HEADING = /^#+ (?:(?:step|phase|stage)\s*\d|\d{1,3}[.)] )/i;
const STEP_ITEM = /^(?:\d{1,3}[.)] |(?:[-*] )?\**step \d)/i;
const PROCESS_TITLE = /\b(?:workflow|process|procedure|steps|how to|playbook|runbook)\b/i;
/** Numbered lists under these are not things to do in turn. */
const NOT_STEPS =
  /\b(?:rules?|principles?|tips|practices|mistakes|pitfalls|questions|examples?|references?|notes|contents|guidelines|checklist)\b/i;

/** Headings such as "Step 3" are the steps where there are any, and the lists under them their details. */
function stepsIn({ prose }: Section): Line[] {
  const titled = prose.filter(({ text }) => STEP_HEADING.test(text));
  return titled.length > 0 ? titled : prose.filter(({ text }) => STEP_ITEM.test(text));
}

/** One process of about fifteen steps, and where to split a skill that holds more. */
export function checkSteps({ prose, first, lines, sections }: Outline): LintFinding[] {
  const whole = { title: 'The body', line: first, last_line: lines.length, prose };
  const counted = (sections.length > 0 ? sections : [whole])
    .filter(({ title }) => !NOT_STEPS.test(title))
    .map((section) => ({ ...section, steps: stepsIn(section) }));

  const isStep = ({ title }: Section): boolean => STEP_HEADING.test(`# ${title}`);
  const lists = counted.filter((section) => section.steps.length >= PROCESS_STEPS && !isStep(section));
  // Among other matter, a short list is a process only if its heading says so.
  const processes = lists.filter(
    ({ title, steps }) => 2 * lists.length > counted.length || PROCESS_TITLE.test(title) || steps.length > LONG_LIST,
  );
  const stepped = new Set([...processes, ...counted.filter(isStep)]);

  const findings: LintFinding[] = [];
  const steps = counted
    .filter((section) => stepped.has(section))
    .flatMap((section) => section.steps.map((step) => ({ ...step, section })));
  const over = steps[STEPS];
  if (over) {
    const cut =
      over.section === steps[0]?.section
        ? `the steps from line ${over.number} on`
        : `${named(over.section)} and what follows`;
    const message = `The skill has ${steps.length} numbered steps; agents follow about ${STEPS} well.`;
    const fix = `Move ${cut} into a skill of its own, or fixed steps into a script.`;
    findings.push(warning('too-many-steps', over.number, message, fix));
  }
  const [main, ...others] = processes;
  if (main && others[0]) {
    const message = `The skill seems to hold ${others.length + 1} processes, each with steps of its own.`;
    const fix = `Keep ${named(main)}. If they serve other requests, make a skill each of ${others.slice(0, MOST_NAMED).map(named).join(', ')}.`;
    findings.push(warning('several-processes', others[0].line, message, fix));
  }
  return findings;
}
