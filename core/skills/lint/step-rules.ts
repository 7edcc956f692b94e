import { type LintFinding, warning } from './finding';
import { type Line, named, type Outline, type Section } from './outline';

const STEPS = 15;
/** Fewer steps than this are a list, not a process. */
const PROCESS_STEPS = 3;
const LONG_LIST = 10;
const MOST_NAMED = 5;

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
    findings.push(
      warning(
        'too-many-steps',
        over.number,
        message,
        `Move ${cut} into a skill of its own, or fixed steps into a script.`,
      ),
    );
  }
  const [main, ...others] = processes;
  if (main && others[0]) {
    const message = `The skill seems to hold ${others.length + 1} processes, each with steps of its own.`;
    const fix = `Keep ${named(main)}. If they serve other requests, make a skill each of ${others.slice(0, MOST_NAMED).map(named).join(', ')}.`;
    findings.push(warning('several-processes', others[0].line, message, fix));
  }
  return findings;
}
