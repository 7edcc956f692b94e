import { isPlaceholder, looksRandom, matchAt, type Rule, type Span } from './rule';

const LONGEST_VALUE = 8000;

const CREDENTIAL =
  /(?:(?:api|access|secret|private|subscription|account|skillgauge)[-_]?key|(?:access|refresh|auth|authorization|api|bearer|session|security|bot|id)[-_]?token|[-_]secret|clientsecret|password|passwd|authorization|(?:^|-)cookie)$/i;
/** Ordinary data goes by these names too, so their values must look the part. */
const DOUBTFUL = /^(?:token|secret)$|[A-Z]_TOKEN$|^(?:private|x(?:-\w+)*)-token$/;
const MAY_HOLD_SPACES = /(?:password|passwd|authorization|cookie)$/i;
const PARAMETER = /^(?:key|token|secret|sig|(?:x-amz-|x-goog-)?signature)$/i;

const NAME_BEFORE = /(?<=(\\?)([\w-]{1,60}))/y;
const QUOTED_VALUE = /(\\{0,7})"\s{0,8}:\s{0,8}\1"/y;
const ASSIGNED_VALUE =
  /((?:\\{0,7}"|')? {0,8}[:=] {0,8}(?:\\{0,7}"|')?)([\w+/~!@#%^*.-]{6,4000}={0,2})(?![\w+/~!@#%^*.([-])/y;
const PARAMETER_VALUE = /=([\w%+/~!*.$-]{1,4000}=*)/y;

/** Where a JSON string ends, given the backslashes that its opening quote had (more for each string it is nested in). */
function endOfString(text: string, start: number, escapes: number): number {
  for (let at = text.indexOf('"', start); at >= 0 && at - start < LONGEST_VALUE; at = text.indexOf('"', at + 1)) {
    let slashes = 0;
    while (at - slashes > start && text[at - slashes - 1] === '\\') slashes++;
    if (slashes % (2 * escapes + 2) === escapes) return at - escapes;
    // A string around this one ended first.
    if (slashes % (escapes + 1) !== escapes) return at - slashes;
  }
  return start;
}

function jsonValue(text: string, name: string, opening: RegExpExecArray): Span | null {
  const start = opening.index + opening[0].length;
  const end = endOfString(text, start, opening[1]?.length ?? 0);
  const value = text.slice(start, end);
  if (isPlaceholder(value) || (/\s/.test(value) && !MAY_HOLD_SPACES.test(name))) return null;
  if (/^(?:authorization|cookie)$/i.test(name) && /^[a-z ]{1,20}$/i.test(value) && !/^(?:Bearer|Basic) /.test(value))
    return null;
  // The label of a form's field.
  if (/^Password$| password\b/.test(value)) return null;
  return CREDENTIAL.test(name) || (value.length >= 20 && looksRandom(value)) ? [start, end] : null;
}

/** `NAME=value`, `name: value` and the like, in a shell, a header, YAML or code. Code mostly assigns other names. */
function assignedValue(text: string, name: string, at: number): Span | null {
  const [, lead = '', value = ''] = matchAt(ASSIGNED_VALUE, text, at) ?? [];
  // A number after a quoted name is JSON, which a mask would break.
  if (/^\\*"[ :]+$/.test(lead) || isPlaceholder(value) || !looksRandom(value)) return null;
  if (/^[A-Za-z_]\w*(?:\.[A-Za-z_]+)+$/.test(value) || (!/\d/.test(value) && value.length < 20)) return null;
  const shortest = /passw/i.test(name) ? 6 : CREDENTIAL.test(name) ? 12 : 20;
  return value.length >= shortest ? [at + lead.length, at + lead.length + value.length] : null;
}

function parameterValue(text: string, name: string, at: number): Span | null {
  const value = matchAt(PARAMETER_VALUE, text, at)?.[1] ?? '';
  const secret = CREDENTIAL.test(name) || value.length >= 20 || (value.length >= 10 && looksRandom(value));
  return secret && !isPlaceholder(value) ? [at + 1, at + 1 + value.length] : null;
}

export function isCredentialParameter(name: string): boolean {
  return CREDENTIAL.test(name) || PARAMETER.test(name);
}

const NAME_ENDINGS = 'key|token|secret|password|passwd|authorization|cookie|sig|signature';
const inAnyCase = (words: string): string => words.replace(/[a-z]/g, (letter) => `[${letter}${letter.toUpperCase()}]`);

const namedValues: Rule = {
  clue: new RegExp(String.raw`[:=](?<=(?:${inAnyCase(NAME_ENDINGS)})((?:\\{0,7}"|')? {0,8}).)`, 'g'),
  locate(text, clue) {
    const at = clue.index - (clue[1]?.length ?? 0);
    const [, slash, word = ''] = matchAt(NAME_BEFORE, text, at) ?? [];
    const name = slash ? word.replace(/^(?:u[\da-f]{4}|[nrt])/, '') : word;
    const inQuery = /[?&]/.test(text[at - word.length - 1] ?? '') || word.startsWith('u0026');
    if (inQuery && text[at] === '=') return isCredentialParameter(name) ? parameterValue(text, name, at) : null;
    if (!CREDENTIAL.test(name) && !DOUBTFUL.test(name)) return null;
    const opening = matchAt(QUOTED_VALUE, text, at);
    return opening ? jsonValue(text, name, opening) : assignedValue(text, name, at);
  },
};

const URL_SECRET = /([^\s/:@"\\]{0,200}:)([^\s/"\\?#]{1,200})@|(hooks\.slack\.com\/services\/)([\w/]{20,200})/y;

const urlSecrets: Rule = {
  clue: /:\/\/(?=[^\s/"\\]{1,402}@|hooks)/g,
  locate(text, { index }) {
    const [, user, password, hook, path] = matchAt(URL_SECRET, text, index + 3) ?? [];
    const start = index + 3 + (user ?? hook ?? '').length;
    const secret = password ?? path ?? '';
    return isPlaceholder(secret) ? null : [start, start + secret.length];
  },
};

export const FIELD_RULES: Rule[] = [urlSecrets, namedValues];
