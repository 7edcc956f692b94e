import { messageOf } from '@/core/errors';
import { exceedsNesting, parseExactJson } from '@/core/json-text';
import { LIMITS } from '@/core/limits';
import { excerpt } from '@/core/text';
import type { Entry, Problem } from './splitter';

const utf8 = new TextDecoder('utf-8', { fatal: true });

/** How much text V8 quotes before an unexpected token, for which it gives no position. */
const QUOTED_BEFORE = 10;

function faultPosition(text: string, message: string): number {
  const quoted = /, \.\.\."(.*)"(?:\.\.\.)? is not valid JSON$/s.exec(message)?.[1];
  if (quoted && text.includes(quoted)) return text.indexOf(quoted) + QUOTED_BEFORE;
  return Number(/at position (\d+)/.exec(message)?.[1] ?? Number.NaN);
}

/** The parser's message may quote the text, which could hold a secret, so only its cause and position are passed on. */
function syntaxProblem(text: string, line: number, error: unknown): Problem {
  const message = messageOf(error);
  const position = faultPosition(text, message);
  if (position >= text.length || message.includes('end of JSON input')) {
    return { line, reason: 'Not valid JSON: it breaks off before its end.' };
  }
  const cause = excerpt(message.replace(/( in JSON)? at position.*|, (\.\.\.)?".*/s, ''), 80);
  if (Number.isNaN(position)) return { line, reason: `Not valid JSON: ${cause}.` };
  let [faultLine, lineStart] = [line, 0];
  for (let at = text.indexOf('\n'); at !== -1 && at < position; at = text.indexOf('\n', at + 1)) {
    [faultLine, lineStart] = [faultLine + 1, at + 1];
  }
  return { line: faultLine, reason: `Not valid JSON: ${cause} at column ${position - lineStart + 1}.` };
}

/** One entry; none for bytes that hold nothing but white space. */
export function parseEntry(bytes: Uint8Array, line: number): Entry[] {
  let text: string;
  try {
    text = utf8.decode(bytes).trim();
  } catch {
    return [{ line, reason: 'Not UTF-8 text. Save the file as UTF-8.' }];
  }
  if (text === '') return [];
  if (text[0] !== '{' && text[0] !== '[') return [{ line, reason: 'Not a JSON object.' }];
  if (exceedsNesting(text)) return [{ line, reason: `JSON nesting is deeper than the limit of ${LIMITS.nesting}.` }];
  try {
    return [{ line, value: parseExactJson(text) }];
  } catch (error) {
    return [syntaxProblem(text, line, error)];
  }
}
