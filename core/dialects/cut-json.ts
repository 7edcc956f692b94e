import { endOfString, tryParseExactJson } from '@/core/json-text';
import { LIMITS } from '@/core/limits';

/** Half a sentence is worth keeping. Half a model's name, an id or a number would be a wrong one. */
const PROSE_KEY = /^"(?:text|content|delta|thinking|reasoning|reasoning_content|arguments|partial_json|message)"$/;
const USAGE_KEY = /^"usage(?:Metadata|_metadata)?"$/;

/** The value of a JSON text that broke off, as far as it got; undefined if it is no such text. */
export function parseCutJson(text: string): unknown {
  let closers = '';
  let whole = { end: 0, closers };
  let key = '';
  let inValue = false;
  // Half of the counts would pass for all of them, so usage is kept whole or not at all.
  let usageDepth = Number.POSITIVE_INFINITY;
  const keepUpTo = (end: number): void => {
    if (closers.length <= usageDepth) whole = { end, closers };
  };
  for (let at = 0; at < text.length && closers.length <= LIMITS.nesting; at++) {
    const char = text[at];
    if (char === '"') {
      const end = endOfString(text, at);
      if (end === text.length) {
        if (!inValue || !PROSE_KEY.test(key)) break;
        const kept = text.slice(0, Math.max(at + 1, text.lastIndexOf('\\')));
        return tryParseExactJson(`${text}"${closers}`) ?? tryParseExactJson(`${kept}"${closers}`);
      }
      if (inValue || closers[0] === ']') keepUpTo(end + 1);
      else key = text.slice(at, end + 1);
      at = end;
    } else if (char === '{' || char === '[') {
      if (inValue && USAGE_KEY.test(key)) usageDepth = Math.min(usageDepth, closers.length);
      closers = (char === '{' ? '}' : ']') + closers;
      inValue = false;
      if (closers.length === 1) keepUpTo(at + 1);
    } else if (char === '}' || char === ']') {
      closers = closers.slice(1);
      if (closers.length <= usageDepth) usageDepth = Number.POSITIVE_INFINITY;
      keepUpTo(at + 1);
    } else if (char === ',' || char === ':') {
      inValue = char === ':';
      if (!inValue) keepUpTo(at);
    }
  }
  return tryParseExactJson(text.slice(0, whole.end) + whole.closers);
}
