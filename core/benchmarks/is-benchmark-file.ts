import { asArray, asObject, tryParseJson } from '@/core/json';

export const EVALS_FILE = 'evals.json';

export function mayBeBenchmark(name: string): boolean {
  return /\.(ya?ml|json)$/i.test(name);
}

/**
 * Whether a file in a skill's folder is one of its tests, which neither the version nor the model may see.
 * YAML goes by its top-level keys, so that a benchmark with a mistake in it is still kept out.
 */
export function isBenchmarkFile(name: string, content: Uint8Array): boolean {
  if (name === EVALS_FILE) return true;
  if (!mayBeBenchmark(name)) return false;
  const text = new TextDecoder().decode(content);
  const json = asObject(tryParseJson(text));
  const has = (key: string): boolean => key in json || new RegExp(`^["']?${key}["']? *:`, 'm').test(text);
  return has('prompts') && ['model', 'models', 'skills', 'agent', 'agents'].some(has);
}

/** How reports begin: JUnit, a run and a comparison in Markdown, and what `run` prints. */
const REPORT_OPENINGS = [
  /^(<\?xml .*\s*)?<testsuites name="skillgauge"/,
  /^## (✅ Passed|❌ Failed|⚠️ [A-Z][a-z ]+): `/,
  /^\*\*.+\*\*\n\n(.+\n\n)?`.+` → `.+`\n/,
  /^Running benchmark: /,
];
const OPENING_BYTES = 4096;

/** Keys that mark the JSON of a run, a comparison, a proposal, a loop, a check and a trial. */
const RESULT_KEYS = [
  ['assertions_passed', 'tokens_per_assertion_passed'],
  ['verdict', 'score_delta'],
  ['base_version', 'held_out'],
  ['stop_reason', 'rounds', 'spent_usd'],
  ['passed', 'spent_usd', 'benchmarks'],
  ['tool_score', 'failing', 'assertions'],
  ['run', 'prompt', 'trial', 'calls'],
];

function isResult(value: unknown): boolean {
  const object = asObject(value);
  return (
    (object.origin === 'benchmark' && 'revision' in object) ||
    RESULT_KEYS.some((keys) => keys.every((key) => key in object))
  );
}

/** One result, a list of them, or lines of which one is a trial. */
function holdsResults(text: string): boolean {
  const whole = tryParseJson(text);
  if (whole !== undefined) return [whole, asArray(whole)[0], asArray(asObject(whole).items)[0]].some(isResult);
  return text.split('\n').some((line) => /"(trial|revision|spent_usd)"/.test(line) && isResult(tryParseJson(line)));
}

/**
 * Whether a file holds what a run gave: its captures, a report or its `--json` output, under any name. These quote
 * expected answers, so they are no part of a skill.
 */
export function isResultFile(name: string, content: Uint8Array): boolean {
  // This is how a shell's `> run.json` looks while the run goes on.
  if (content.length === 0) return /\.(jsonl?|xml)$/i.test(name);
  const decoder = new TextDecoder();
  const opening = decoder.decode(content.subarray(0, OPENING_BYTES));
  if (REPORT_OPENINGS.some((pattern) => pattern.test(opening))) return true;
  return /^\s*[[{]/.test(opening) && holdsResults(decoder.decode(content));
}
