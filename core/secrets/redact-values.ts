import { unescape as unescapeUrl } from 'node:querystring';
import { isObject } from '@/core/json';

export interface Secret {
  name: string;
  value: string;
}

export type Redact = (text: string) => string;

/** Anything shorter is no secret, and hiding it would garble every result. */
const SHORTEST = 4;
/** A value shorter than this, such as `prod`, is hidden only where it stands as a word. */
const DISTINCTIVE = 8;
const TOKEN_IN_PATH = 20;

const ENTITIES: Record<string, string> = { '&': 'amp', '<': 'lt', '>': 'gt', '"': 'quot', "'": 'apos' };

/**
 * Replaces each value with `${NAME}`, which a model can write back into a request. It also finds a value that was
 * escaped for a URL, JSON or HTML, or encoded as base64 or hex.
 */
export function createRedactor(secrets: Secret[]): Redact {
  const forms = secrets
    .flatMap(({ name, value }) => [
      ...formsOf(value.trim()).map((form) => ({ form, shown: `\${${name}}` })),
      ...secretParts(value.trim()).flatMap((part) =>
        formsOf(part).map((form) => ({ form, shown: `[part of ${name}]` })),
      ),
    ])
    .sort((a, b) => b.form.length - a.form.length);
  if (forms.length === 0) return (text: string): string => text;
  // The first group passes over names that are already there, so that redacting twice changes nothing.
  const names = secrets.map(({ name }) => [...name].map(characterPattern).join('')).join('|');
  const groups = [String.raw`\$\{(?:${names})\}|\[part of (?:${names})\]`, ...forms.map(({ form }) => patternOf(form))];
  const pattern = new RegExp(groups.map((group) => `(${group})`).join('|'), 'gi');
  return (text: string): string =>
    text.replace(pattern, (found: string, ...captured: unknown[]) => {
      const hit = forms[captured.findIndex((group) => group !== undefined) - 1];
      return hit === undefined || isOtherWord(found, hit.form) ? found : hit.shown;
    });
}

export function redactJson<T>(value: T, redact: Redact): T {
  if (typeof value === 'string') return redact(value) as T;
  if (Array.isArray(value)) return value.map((item) => redactJson(item, redact)) as T;
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [redact(key), redactJson(item, redact)])) as T;
}

/** Escapes and host names change case on the way, but for a short value another case is another word. */
function isOtherWord(found: string, form: string): boolean {
  return form.length < DISTINCTIVE && found !== form && found.toLowerCase() === form.toLowerCase();
}

/** The credentials within `Bearer abc…` or a URL, which a server may echo without the rest. */
function secretParts(value: string): string[] {
  if (!URL.canParse(value) || !value.includes('://')) {
    const token = /^\w+ (\S+)$/.exec(value)?.[1] ?? '';
    return token.length >= DISTINCTIVE ? [token] : [];
  }
  const { username, password, pathname, searchParams } = new URL(value);
  return [
    ...(password === '' ? [username] : [password, unescapeUrl(password)]),
    ...[...searchParams.values()].filter((part) => part.length >= DISTINCTIVE),
    ...pathname.split('/').filter((part) => part.length >= TOKEN_IN_PATH),
  ];
}

function formsOf(value: string): string[] {
  if (value.length < SHORTEST) return [];
  const bytes = Buffer.from(value);
  const encoded = (['base64', 'base64url'] as const).flatMap((encoding) => [
    bytes.toString(encoding),
    // Inside a longer text, such as `user:key`, a value starts at any of three offsets and shares its edge characters.
    ...[0, 1, 2].map((offset) =>
      Buffer.concat([Buffer.alloc(offset), bytes])
        .toString(encoding)
        .slice(Math.ceil((offset * 4) / 3), Math.floor(((offset + bytes.length) * 4) / 3)),
    ),
  ]);
  return [...new Set([value, ...[...encoded, bytes.toString('hex')].filter((form) => form.length >= DISTINCTIVE)])];
}

function patternOf(form: string): string {
  // A run of backslashes is one unit: taken one by one, their escapes could be divided in exponentially many ways.
  const pattern = form.replace(/\\+|[^a-z\d]/giu, (part) =>
    part.startsWith('\\') ? String.raw`(?:\\|%(?:25)?5c){${part.length},${4 * part.length}}` : characterPattern(part),
  );
  // An escape such as `\n` or `%20` before a word ends in a letter or digit, yet is no part of it.
  return form.length < DISTINCTIVE ? String.raw`(?<=^|[^a-z\d]|\\[nrt]|%[\da-f]{2})${pattern}(?![a-z\d])` : pattern;
}

function characterPattern(character: string): string {
  if (/[a-z\d]/i.test(character)) return character;
  const code = character.codePointAt(0) as number;
  const units = character.split('').map((unit) => unit.charCodeAt(0).toString(16).padStart(4, '0'));
  const literal = units.map((unit) => `\\u${unit}`).join('');
  const control = /^"\\([a-z])"$/.exec(JSON.stringify(character))?.[1];
  const spellings = [
    Buffer.from(character).toString('hex').replace(/../g, '%(?:25)?$&'),
    units.map((unit) => String.raw`\\{1,2}u${unit}`).join(''),
    `&(?:#0*${code}|#x0*${code.toString(16)}${character in ENTITIES ? `|${ENTITIES[character]}` : ''});`,
    String.raw`\\{0,3}${literal}`,
    ...(control ? [String.raw`\\{1,2}${control}`] : []),
    ...(character === ' ' ? [String.raw`\+`] : []),
  ];
  return `(?:${spellings.join('|')})`;
}
