import { bodyOf, type SeenText } from './seen-text';

/** What Claude Code fills in: arguments, its folders and session, and the output of a command. */
const PLACEHOLDER = /(\s{0,3})(\$ARGUMENTS(?:\[\d+\])?|\$\d\b|\$\{CLAUDE_\w+\}|!`[^`\n]+`)/;
const LONGEST_VALUE = 300;
const MOST_PLACES = 200;
/** Fewer characters of a skill say too little of which version they are from. */
const SHORTEST_PART = 200;

function replaceWord(text: string, word: string, placeholder: string): string {
  const isLetter = (character = ''): boolean => /[\p{L}\p{N}_]/u.test(character);
  return text.replaceAll(word, (found, at: number) =>
    isLetter(text[at - 1]) || isLetter(text[at + word.length]) ? found : placeholder,
  );
}

/** The text with placeholders again where the client put one person's folder and arguments. */
export function withPlaceholders({ text, folder, arguments: given }: SeenText): string {
  const plugin = folder && /^(.{4,})[\\/]skills[\\/][^\\/]+$/.exec(folder)?.[1];
  let general = folder && folder.length > 3 ? replaceWord(text, folder, `\${CLAUDE_SKILL_DIR}`) : text;
  if (plugin) general = replaceWord(general, plugin, `\${CLAUDE_PLUGIN_ROOT}`);
  if (!given) return general;
  if (general.includes(given)) return replaceWord(general, given, '$ARGUMENTS');
  const words = given.split(/\s+/, 10).filter(Boolean);
  return words.reduce((rest, word, index) => replaceWord(rest, word, `$ARGUMENTS[${index}]`), general);
}

/** Where the value of a placeholder may end, if it begins at `start`. */
function valueEnds(placeholder: string, text: string, start: number, given: string): number[] {
  if (placeholder.startsWith('!'))
    return Array.from({ length: text.length - start + 1 }, (_, length) => start + length);
  const values = ['', placeholder, given, ...given.split(/\s+/, 10)];
  // `$1` is as likely to be in a script. For the others, what was filled in is not always known.
  const [line = ''] = /^\$\d/.test(placeholder) ? [] : text.slice(start, start + LONGEST_VALUE).split('\n', 1);
  for (let length = 1; length <= line.length; length++) {
    const value = line.slice(0, length);
    const addsWords = value.includes(placeholder) || (given !== '' && value.includes(given) && value.includes(' '));
    if (value === value.trim() && !addsWords) values.push(value);
  }
  return values.flatMap((value) => (text.startsWith(value, start) ? start + value.length : []));
}

/** Whether filling in the template's placeholders can give this text. */
function fills(template: string, text: string, given = ''): boolean {
  const [opening = '', ...rest] = template.split(PLACEHOLDER);
  let places = text.startsWith(opening) ? [opening.length] : [];
  for (let index = 0; index < rest.length; index += 3) {
    const [space = '', placeholder = '', literal = ''] = rest.slice(index, index + 3);
    // A command's output may end anywhere, so its first possible start covers the others.
    const starts = places.slice(0, placeholder.startsWith('!') ? 1 : MOST_PLACES);
    const filled = starts.flatMap((start) =>
      text.startsWith(space, start) ? valueEnds(placeholder, text, start + space.length, given) : [],
    );
    // `bodyOf` has taken off the space before an empty value at the end of a line.
    const ends = new Set([...filled, ...starts.filter((start) => (text[start] ?? '\n') === '\n')]);
    places = [...ends]
      .flatMap((end) => (text.startsWith(literal, end) ? end + literal.length : []))
      .sort((a, b) => a - b);
  }
  return places.includes(text.length);
}

/** Whether two texts are one skill's but for frontmatter and for what was filled in. */
export function isSameText(stored: string, seen: SeenText): boolean {
  const [own, other] = [bodyOf(stored), bodyOf(seen.text)];
  const pairs: [string, string][] = [
    [own, other],
    // The stored text may have been seen with no arguments, which leaves no trace of its placeholders.
    [bodyOf(withPlaceholders(seen)), own],
  ];
  return own === other || pairs.some(([template, text]) => fills(template, text, seen.arguments));
}

/**
 * The versions that an agent may have been given. They all have the same instructions, so a part of a text that fits
 * several different ones matches none.
 */
export function matchingVersions<Version extends { text: string }>(versions: Version[], seen: SeenText): Version[] {
  const body = bodyOf(seen.text);
  const bodies = new Map(versions.map((version) => [version, bodyOf(version.text)]));
  const where = (test: (own: string) => boolean): Version[] =>
    versions.filter((version) => test(bodies.get(version) ?? ''));
  if (seen.whole) {
    const same = where((own) => own === body);
    const exact = same.filter(({ text }) => text.replaceAll('\r\n', '\n').trim() === seen.text);
    return [exact, same].find(({ length }) => length > 0) ?? versions.filter(({ text }) => isSameText(text, seen));
  }
  const begun = where((own) => body.length >= SHORTEST_PART && own.startsWith(body));
  const found = begun.length > 0 ? begun : where((own) => own.length >= SHORTEST_PART && body.includes(own));
  return new Set(found.map((version) => bodies.get(version))).size === 1 ? found : [];
}
