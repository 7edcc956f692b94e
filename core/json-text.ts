import { LIMITS } from './limits';

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const OPEN_LIST = 0x5b;
const CLOSE_LIST = 0x5d;
const OPEN_OBJECT = 0x7b;
const CLOSE_OBJECT = 0x7d;

/** Sixteen digits that begin a number. Spelling them out lets the engine skip through text that has none. */
const LONG_NUMBER = /\d\d\d\d\d\d\d\d\d{8}(?<=[:,[\s-]\d{16})/;

/** The position of the quote that ends the string at `opening`, or the text's length if it never ends. */
export function endOfString(json: string, opening: number): number {
  for (let quote = json.indexOf('"', opening + 1); quote !== -1; quote = json.indexOf('"', quote + 1)) {
    let before = quote - 1;
    while (json.charCodeAt(before) === BACKSLASH) before--;
    if ((quote - before) % 2 === 1) return quote;
  }
  return json.length;
}

/** Checked on the text, since parsing millions of open brackets takes seconds and gigabytes. */
export function exceedsNesting(json: string, limit: number = LIMITS.nesting): boolean {
  let depth = 0;
  for (let at = 0; at < json.length; at++) {
    const code = json.charCodeAt(at);
    if (code === QUOTE) at = endOfString(json, at);
    else if (code === CLOSE_OBJECT || code === CLOSE_LIST) depth--;
    else if ((code === OPEN_OBJECT || code === OPEN_LIST) && ++depth > limit) return true;
  }
  return false;
}

function withLongIntegersQuoted(json: string): string {
  const stringOrInteger = /"|(?<![\d.eE+-])-?[1-9]\d{15}\d*(?![\d.eE])/g;
  let quoted = '';
  let copied = 0;
  for (let hit = stringOrInteger.exec(json); hit; hit = stringOrInteger.exec(json)) {
    if (hit[0] === '"') stringOrInteger.lastIndex = endOfString(json, hit.index) + 1;
    else if (String(Number(hit[0])) !== hit[0]) {
      quoted += `${json.slice(copied, hit.index)}"${hit[0]}"`;
      copied = stringOrInteger.lastIndex;
    }
  }
  return quoted + json.slice(copied);
}

/** `JSON.parse`, except that an integer which it would round, such as a 64-bit id, becomes the text of its digits. */
export function parseExactJson(json: string): unknown {
  const value: unknown = JSON.parse(json);
  if (!LONG_NUMBER.test(json)) return value;
  const quoted = withLongIntegersQuoted(json);
  return quoted.length === json.length ? value : JSON.parse(quoted);
}

/** The same, or undefined if the text is not JSON. */
export function tryParseExactJson(json: string): unknown {
  try {
    return parseExactJson(json);
  } catch {
    return undefined;
  }
}

/** JSON held in a string, which the check on the line's own nesting has not seen. Undefined for anything else. */
export function parseEmbedded(value: unknown): unknown {
  return typeof value === 'string' && !exceedsNesting(value) ? tryParseExactJson(value) : undefined;
}
