import { LIMITS } from '@/core/limits';
import { BYTE } from './splitter';

function endOfString(json: string, opening: number): number {
  for (let quote = json.indexOf('"', opening + 1); quote !== -1; quote = json.indexOf('"', quote + 1)) {
    let before = quote - 1;
    while (json.charCodeAt(before) === BYTE.backslash) before--;
    if ((quote - before) % 2 === 1) return quote;
  }
  return json.length;
}

/** Checked on the text, since parsing millions of open brackets takes seconds and gigabytes. */
export function exceedsNesting(json: string): boolean {
  let depth = 0;
  for (let at = 0; at < json.length; at++) {
    const code = json.charCodeAt(at);
    if (code === BYTE.quote) at = endOfString(json, at);
    else if (code === BYTE.closeObject || code === BYTE.closeList) depth--;
    else if ((code === BYTE.openObject || code === BYTE.openList) && ++depth > LIMITS.nesting) return true;
  }
  return false;
}
