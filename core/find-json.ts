import { tryParseJson } from './json';
import { endOfString } from './json-text';
import { LIMITS } from './limits';

export interface FoundJson {
  value: object;
  start: number;
  end: number;
}

/** A bracket that is followed by what JSON allows there, and is not itself quoted, as in `a "[" opens`. */
const OPENING = /(?:\{(?=\s*["}])|\[(?=\s*[-\d"[\]{tfn]))(?!(?<=".)"[\s,.;)])/g;
const NUMBER_OR_WORD = /[-\d][-+.\deE]*|true|false|null/y;

interface Stretch {
  /** After the closing bracket, or at the first character that cannot be JSON. */
  end: number;
  /** Brackets that are open at the end. */
  depth: number;
  /** It has a colon or a comma, so it was meant as JSON and is no stray bracket. */
  is_meant: boolean;
  /** Where its last string opens; -1 if it has none. */
  last_string: number;
}

function depthChange(character: string): number {
  return character === '{' || character === '[' ? 1 : character === '}' || character === ']' ? -1 : 0;
}

/** Follows JSON's tokens from an opening bracket, whatever their order. */
function readStretch(text: string, start: number): Stretch {
  const stretch = { end: start, depth: 0, is_meant: false, last_string: -1 };
  do {
    const character = text.charAt(stretch.end);
    stretch.depth += depthChange(character);
    if (character === ':' || character === ',') stretch.is_meant = true;
    if (character === '"') {
      stretch.last_string = stretch.end;
      stretch.end = endOfString(text, stretch.end) + 1;
    } else if ('{}[]:, \t\r\n'.includes(character)) stretch.end++;
    else {
      NUMBER_OR_WORD.lastIndex = stretch.end;
      if (!NUMBER_OR_WORD.test(text)) break;
      stretch.end = NUMBER_OR_WORD.lastIndex;
    }
  } while (stretch.depth > 0 && stretch.depth <= LIMITS.nesting && stretch.end < text.length);
  return stretch;
}

/** Goes on through broken JSON until its brackets close, or a fence or the text's end comes first. */
function readRest(text: string, { end, depth }: Stretch): Pick<Stretch, 'end' | 'depth'> {
  const rest = { end, depth };
  for (; rest.depth > 0 && rest.end < text.length && !text.startsWith('```', rest.end); rest.end++) {
    if (text[rest.end] === '"') rest.end = endOfString(text, rest.end);
    else rest.depth += depthChange(text.charAt(rest.end));
  }
  return rest;
}

/**
 * The outermost JSON objects and lists in a text, in order and in linear time. The parts of one that is malformed or
 * breaks off are left out, since a part must not pass for the whole.
 */
export function findJson(text: string): FoundJson[] {
  const found: FoundJson[] = [];
  const opening = new RegExp(OPENING);
  let unclosedUntil = 0;
  for (let hit = opening.exec(text); hit; hit = opening.exec(text)) {
    const start = hit.index;
    const stretch = readStretch(text, start);
    const { end, depth, is_meant, last_string } = stretch;
    const value = depth === 0 ? tryParseJson(text.slice(start, end)) : undefined;
    opening.lastIndex = end;
    if (value !== undefined) found.push({ value: value as object, start, end });
    // After a stray bracket, as in `a {" opens {"a": 1}`, what looked like a string may hold the real opening.
    else if (!is_meant && last_string >= 0) opening.lastIndex = last_string;
    else if ((is_meant || depth > LIMITS.nesting) && end >= unclosedUntil) {
      const rest = readRest(text, stretch);
      if (rest.depth === 0) opening.lastIndex = rest.end;
      else unclosedUntil = rest.end;
    }
  }
  return found;
}
