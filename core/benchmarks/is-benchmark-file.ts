import { asArray, asObject, tryParseJson } from '@/core/json';

export const EVALS_FILE = 'evals.json';

export function mayBeBenchmark(name: string): boolean {
  return /\.(ya?ml|json)$/i.test(name);
}

/** A JSON file may be UTF-16, as PowerShell saves it. Null for one without that byte order mark. */
export function utf16Text(name: string, content: Uint8Array): string | null {
  const encoding = { '255,254': 'utf-16le', '254,255': 'utf-16be' }[content.subarray(0, 2).join()];
  return encoding && /\.json$/i.test(name) ? new TextDecoder(encoding).decode(content) : null;
}

/** skill-creator's list of `{query, should_trigger}`, under any name. It goes by the text, so that one with a mistake counts. */
function holdsTriggerCases(text: string): boolean {
  const isList = /^\s*\[/.test(text) || /"evals"\s*:\s*\[/.test(text);
  return isList && /"should_trigger"\s*:/.test(text) && /"(?:query|prompt)"\s*:\s*"/.test(text);
}

/**
 * Whether a file in a skill's folder is one of its tests, which neither the version nor the model may see.
 * YAML goes by its top-level keys, so that a benchmark with a mistake in it is still kept out.
 */
export function isBenchmarkFile(name: string, content: Uint8Array): boolean {
  if (name === EVALS_FILE) return true;
  if (!mayBeBenchmark(name)) return false;
  const text = utf16Text(name, content) ?? new TextDecoder().decode(content);
  if (/\.json$/i.test(name) && holdsTriggerCases(text)) return true;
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
