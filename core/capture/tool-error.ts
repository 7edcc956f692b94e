import { asArray, asObject, asText, isObject, type JsonObject, tryParseJson } from '@/core/json';
import { excerpt } from '@/core/text';

const HEAD_LENGTH = 400;
const ERROR_LENGTH = 500;

/** How a failure announces itself at the very start of a result. */
const ERROR_OPENING = new RegExp(
  [
    /(?:Error|ERROR)(?: *[:!]| *$| +(?:- |\d{3}\b|code\b|in\b|while\b|when\b|from\b|occurred\b|(?!handling|logging|reporting|tracking|monitoring)[a-z]+ing\b))(?! *(?:0|\(?[Nn]one\)?|null)\s*(?:\n|$))/,
    /(?:error|fatal)(?:\[\w+\])?: (?!(?:0|none|null|false)\b)/,
    /\[(?:Tool error|Operation Cancelled)\]/,
    /(?:[\w.]+\.)?[A-Z]\w*(?:Error|Exception)(?: \[\w+\])?: /,
    /(?:Exception: |Traceback \(most recent call last\)|<tool_use_error>|MCP error -?\d+|An error occurred\b)/,
    /(?:Tool (?:call|execution) failed|tool call error|apply_patch verification failed|(?:exec_command|write_stdin) failed|failed to parse function arguments)/,
    /HTTP(?:\/[\d.]+)? [45]\d\d\b/,
  ]
    .map((pattern) => `^${pattern.source}`)
    .join('|'),
);

/** A result that is nothing but this sentence. A longer one may be a log that the tool has read. */
const FAILURE_SENTENCE = /^Failed to [^\n]{1,300}\s*$/;
/** Pydantic AI ends a failed tool's message with it. */
const RETRY_ADVICE = '\n\nFix the errors and try again.';
const FAILURE_KEY = /"(?:errors?|isError|is_error|exit_code)"|"(?:success|ok)":\s*false/;

/** Codex puts the code in a header above `Output:`, and Claude Code on the first line. */
const EXIT_IN_HEADER = /^(?:Exit code:?|Process exited with code) (-?\d+)\s*$/m;
const SHELL_HEADER = /^(?:Exit code|Command: |Chunk ID: |Wall time: |Process exited)/;
/** Gemini CLI puts it below the output, followed by nothing but process details. */
const EXIT_IN_FOOTER = /(?:^|\n)Exit Code: (-?\d+)(?:\n(?:Signal|Background PIDs|Process Group PGID): [^\n]*)*\s*$/;

function exitError(text: string): string | null {
  const header = SHELL_HEADER.test(text) ? (text.slice(0, 20_000).split(/^Output:/m, 1)[0] ?? '') : '';
  const code = EXIT_IN_HEADER.exec(header)?.[1] ?? EXIT_IN_FOOTER.exec(text.slice(-HEAD_LENGTH))?.[1];
  return code === undefined || Number(code) === 0 ? null : `Exit code ${code}`;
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
  const text = result.trimStart();
  if (!text.startsWith('{')) {
    const failed =
      ERROR_OPENING.test(text.slice(0, HEAD_LENGTH)) || FAILURE_SENTENCE.test(text) || text.endsWith(RETRY_ADVICE);
    return failed ? describeError(text) : exitError(text);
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
