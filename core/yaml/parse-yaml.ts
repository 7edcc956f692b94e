import { CORE_SCHEMA, constructFromEvents, EVENT_ID, type Event, mergeTag, parseEvents, YAMLException } from 'js-yaml';
import { SkillgaugeError } from '@/core/errors';
import { LIMITS } from '@/core/limits';
import { excerpt } from '@/core/text';
import { lineAt } from './source-map';

const SCHEMA = CORE_SCHEMA.withTags(mergeTag);
/** What one value costs in memory, roughly, besides its text. */
const VALUE_BYTES = 16;
const MAX_MERGED_KEYS = 1_000_000;

interface Extent {
  bytes: number;
  depth: number;
}

/** The size of a value with its aliases written out. Each shared part is visited once, so a bomb costs nothing. */
function measure(value: unknown, known: Map<object, Extent>): Extent {
  if (typeof value !== 'object' || value === null) {
    return { bytes: VALUE_BYTES + (typeof value === 'string' ? value.length : 0), depth: 0 };
  }
  const earlier = known.get(value);
  if (earlier) return earlier;
  // A value that contains itself meets this entry.
  known.set(value, { bytes: 0, depth: Number.POSITIVE_INFINITY });
  const extent = { bytes: VALUE_BYTES, depth: 1 };
  for (const item of Object.values(value)) {
    const inner = measure(item, known);
    extent.bytes += inner.bytes;
    extent.depth = Math.max(extent.depth, inner.depth + 1);
  }
  known.set(value, extent);
  return extent;
}

function checkAliases(value: unknown, file: string): void {
  const { bytes, depth } = measure(value, new Map());
  if (depth > LIMITS.nesting) {
    throw new SkillgaugeError('too_large', `${file}: its aliases nest deeper than the limit of ${LIMITS.nesting}.`);
  }
  if (bytes > LIMITS.documentBytes) {
    const limit = `${LIMITS.documentBytes / 2 ** 20} MB`;
    throw new SkillgaugeError('too_large', `${file}: its aliases expand past the limit of ${limit}.`);
  }
}

/** Text pasted from a web page has such spaces. The parser trips over them some lines later. */
function oddSpaceFix(text: string): string | undefined {
  const offset = text.search(/^ *(- )?([\w-]+:|-)?[\u00a0\u2000-\u200b\u3000]/m);
  return offset < 0 ? undefined : `Line ${lineAt(text, offset)} has a non-breaking space: type a plain one there.`;
}

/** In `{ value: order #12 }` the comment takes the closing bracket along, which the parser notices on a later line. */
function hiddenBracketFix(text: string, upTo: number): string | undefined {
  const hides = (line: string): boolean => {
    const [code = '', ...comment] = line
      .slice(0, 500)
      .replace(/"[^"]*"|'[^']*'/g, '')
      .split(' #');
    return code.split(/[[{]/).length > code.split(/[\]}]/).length && /[\]}]/.test(comment.join(''));
  };
  const index = text.split(/\r\n?|\n/, upTo).findLastIndex(hides);
  return index < 0 ? undefined : `On line ${index + 1}, " #" starts a comment: put that text in quotes.`;
}

function likelyFix(reason: string, line: string, text: string): string {
  if (/^```/m.test(text)) return 'Remove the ``` lines around the YAML.';
  if (/^ *\t/.test(line)) return 'Indent with spaces: YAML does not allow tabs there.';
  if (/null byte|non-printable/.test(reason)) return 'Save the file as UTF-8, without control characters.';
  if (/duplicated mapping key/.test(reason)) return 'Remove one of the two, or start a new list item with "- ".';
  if (/escape/.test(reason)) return 'Use single quotes around text with backslashes.';
  if (/: +[“‘]/.test(line)) return 'Use straight quotes in place of curly ones.';
  if (/: +[^"'{[\s].*:( |$)|(:|-) +[@`*%!]/.test(line)) return 'Put the value in quotes.';
  return 'Check the indentation, quotes and brackets here and on the line above.';
}

function explain(error: YAMLException, text: string, file: string): SkillgaugeError {
  const number = (error.mark?.line ?? 0) + 1;
  if (error.reason.includes('maxDepth')) {
    return new SkillgaugeError('too_large', `${file}:${number}: nested deeper than the limit of ${LIMITS.nesting}.`);
  }
  const line = text.split(/\r\n?|\n/, number).at(-1) ?? '';
  const fix = oddSpaceFix(text) ?? hiddenBracketFix(text, number) ?? likelyFix(error.reason, line.slice(0, 500), text);
  return new SkillgaugeError('invalid', `${file}:${number}: ${excerpt(error.reason, 200)}. ${fix}`);
}

/** The file's one document, and the parser's events, from which its positions can be had. */
export function parseYaml(text: string, file: string): { value: unknown; events: Event[] } {
  try {
    const events = parseEvents(text, { maxDepth: LIMITS.nesting + 2 });
    const options = { source: text, schema: SCHEMA, maxTotalMergeKeys: MAX_MERGED_KEYS };
    const [value, ...others] = constructFromEvents(events, options);
    if (others.some((other) => other !== null)) {
      throw new SkillgaugeError('invalid', `${file}: holds several YAML documents. Remove the "---" between them.`);
    }
    if (events.some((event) => event.type === EVENT_ID.ALIAS)) checkAliases(value, file);
    return { value, events };
  } catch (error) {
    throw error instanceof YAMLException ? explain(error, text, file) : error;
  }
}
