import { LRUCache } from 'lru-cache';
import { RE2JS } from 're2js';

const compiled = new LRUCache<string, RE2JS>({ max: 1000 });

/** RE2 matches in linear time, whatever the pattern. Throws on one that it cannot read. */
export function compilePattern(pattern: string, caseSensitive: boolean): RE2JS {
  const key = `${caseSensitive} ${pattern}`;
  const regex =
    compiled.get(key) ?? RE2JS.compile(RE2JS.translateRegExp(pattern), caseSensitive ? 0 : RE2JS.CASE_INSENSITIVE);
  compiled.set(key, regex);
  return regex;
}
