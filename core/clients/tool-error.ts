import { asArray, asObject, asText, isObject, type JsonObject, tryParseJson } from '@/core/json';
import { excerpt } from '@/core/text';
import { CLIENT_PROFILES, exitError } from './profiles';

const HEAD_LENGTH = 400;
const ERROR_LENGTH = 500;

/** How a failure announces itself at the very start of a result. */
const ERROR_OPENING = new RegExp(
  [
    /(?:Error|ERROR)(?: *[:!]| *$| +(?:- |\d{3}\b|code\b|in\b|while\b|when\b|from\b|occurred\b|(?!handling|logging|reporting|tracking|monitoring)[a-z]+ing\b))(?! *(?:0|\(?[Nn]one\)?|null)\s*(?:\n|$))/,
    /(?:error|fatal)(?:\[\w+\])?: (?!(?:0|none|null|false)\b)/,
    /\[Tool error\]/,
    /(?:[\w.]+\.)?[A-Z]\w*(?:Error|Exception)(?: \[\w+\])?: /,
    /(?:Exception: |Traceback \(most recent call last\)|MCP error -?\d+|An error occurred\b)/,
    /Tool (?:call|execution) failed/,
    /HTTP(?:\/[\d.]+)? [45]\d\d\b/,
    ...CLIENT_PROFILES.map(({ failure }) => failure),
  ]
    .map((pattern) => `^${pattern.source}`)
    .join('|'),
);

/** A result that is nothing but this sentence. A longer one may be a log that the tool has read. */
const FAILURE_SENTENCE = /^Failed to [^\n]{1,300}\s*$/;
/** Pydantic AI ends a failed tool's message with it. */
const RETRY_ADVICE = '\n\nFix the errors and try again.';
const FAILURE_KEY = /"(?:errors?|isError|is_error|exit_code)"|"(?:success|ok)":\s*false/;

/** Each coding agent has its own way to state a command's exit code. */
function exitInResult(text: string): string | null {
  return exitError(CLIENT_PROFILES.map(({ exitCode }) => exitCode?.(text)).find(Boolean));
}

function errorValue(error: unknown): string | null {
  if (typeof error === 'string') return /^(?:|none|null|false|ok|0)$/i.test(error.trim()) ? null : error;
  if (!isObject(error) || error.code === 0 || !Object.values(error).some(Boolean)) return null;
  return asText(error.message) ?? '';
}

/** Null if the object reports no failure; empty if it does, without a message. */
function objectError(result: JsonObject): string | null {
  const flag = result.isError ?? result.is_error;
  if (flag === false) return null;
  if (flag === true) return asText(asObject(asArray(result.content)[0]).text) ?? '';
  if (result.error === true || result.success === false || result.ok === false || result.status === 'error') {
    return errorValue(result.error) ?? asText(result.message) ?? '';
  }
  // GraphQL lists errors beside partial data too, and a linter lists those that it found.
  const onlyErrors = Object.entries(result).every(([key, value]) => key === 'errors' || value === null);
  if (onlyErrors && asArray(result.errors).length > 0) return asText(asObject(asArray(result.errors)[0]).message);
  const code = asObject(result.metadata).exit_code ?? result.exit_code;
  if (typeof code === 'number' && code !== 0) return `Exit code ${code}`;
  return errorValue(result.error);
}

/** Why a tool failed, going by its result alone; null for a result that merely speaks of errors. */
export function errorInResult(result: string): string | null {
  const text = CLIENT_PROFILES.reduce((wrapped, { unwrap }) => unwrap?.(wrapped) ?? wrapped, result).trimStart();
  if (!text.startsWith('{')) {
    const failed =
      ERROR_OPENING.test(text.slice(0, HEAD_LENGTH)) || FAILURE_SENTENCE.test(text) || text.endsWith(RETRY_ADVICE);
    return failed ? describeError(text) : exitInResult(text);
  }
  if (!FAILURE_KEY.test(text)) return null;
  const error = objectError(asObject(tryParseJson(text)));
  return error === null ? null : describeError(error || text);
}

/** One line for a result that is known to be a failure. */
export function describeError(result: string): string {
  // A traceback names its cause last.
  const cause = result.startsWith('Traceback') ? result.slice(result.trimEnd().lastIndexOf('\n') + 1) : result;
  return excerpt(cause, ERROR_LENGTH) || 'The tool reported an error';
}
