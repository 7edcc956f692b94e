import type { Event } from 'js-yaml';
import { mapSource, type Place } from './source-map';

/** An unquoted value with ` #` after it, which YAML takes for a comment. */
export interface CutText {
  path: string[];
  /** Where the `#` stands. */
  offset: number;
  kept: string;
  /** From the `#` to the end of its line. */
  lost: string;
  /** It reads as the rest of the text, like `#kitchen` or `the # key`, and not as a remark on it. */
  is_likely: boolean;
}

/** A remark, though no space follows its `#`. */
const REMARK = /^#(?:#|(?:TODO|FIXME|NOTE)\b)/;
/** No text ends in one of these words. */
const UNFINISHED = /(?:^|\s)(?:the|an|and|or|of|with|by|as|your|my|our|its|their)$/;
/** What is numbered, as in `order # 1042`. */
const NUMBERED = /\b(?:order|issue|ticket|invoice|item|room|case|account|request|pr)$/i;

/** `parse` is called only if the text has a ` #`. A comment that is set off by more than one space is taken for a comment. */
export function cutTexts(text: string, parse: () => Event[]): CutText[] {
  if (!/\S #/.test(text)) return [];
  const found: CutText[] = [];
  const comment = /:? (#.*)/y;
  // An alias leads to a place that has been seen.
  const seen = new Set<Place['children']>();

  function visit({ children, typed: kept = '', plain_end }: Place, path: string[]): void {
    if (seen.has(children)) return;
    seen.add(children);
    for (const [key, child] of children) visit(child, [...path, key]);
    if (plain_end === undefined || plain_end < 0) return;
    comment.lastIndex = plain_end;
    const lost = comment.exec(text)?.[1];
    if (lost === undefined) return;
    const end = kept.slice(-20);
    const isAttached = /^#\S/.test(lost) && !REMARK.test(lost);
    const is_likely = isAttached || UNFINISHED.test(end) || (NUMBERED.test(end) && /^# \d+(?:\W*$|[,.?!])/.test(lost));
    found.push({ path, offset: comment.lastIndex - lost.length, kept, lost: lost.trimEnd(), is_likely });
  }

  visit(mapSource(text, parse()), []);
  return found;
}
