// An inverted index of some texts. Each word has a line: a line break, the word, a space, and then a character for each
// text that has the word, whose code is `NO_GAP` plus the distance from the text before.

/** A range of words. Its bounds are given by `sortKey`. */
export interface PostingsPage {
  first_word: Buffer;
  last_word: Buffer;
  postings: string;
}

/** The first character that is neither a space nor a line break. */
const NO_GAP = 0x21;
/** A page ends with the line that takes it past this many characters. Four usually fill a page of Postgres. */
const PAGE_LENGTH = 1800;

/** Bytes that Postgres sorts as JavaScript sorts the words, whatever the database's collation. */
export function sortKey(word: string): Buffer {
  return Buffer.from(word, 'utf16le').swap16();
}

/** Each of `texts` is distinct words with a space between them. */
export function writePostings(texts: string[]): PostingsPage[] {
  const byWord = new Map<string, { last: number; codes: number[] }>();
  for (const [place, text] of texts.entries()) {
    for (const word of text.split(' ')) {
      const known = byWord.get(word);
      if (known) {
        known.codes.push(NO_GAP + place - known.last);
        known.last = place;
      } else byWord.set(word, { last: place, codes: [NO_GAP + place] });
    }
  }
  byWord.delete('');
  const words = [...byWord.keys()].sort();
  const pages: PostingsPage[] = [];
  let [first, postings] = ['', ''];
  for (const word of words) {
    first ||= word;
    postings += `\n${word} ${String.fromCharCode(...(byWord.get(word)?.codes ?? []))}`;
    if (postings.length < PAGE_LENGTH && word !== words.at(-1)) continue;
    pages.push({ first_word: sortKey(first), last_word: sortKey(word), postings });
    [first, postings] = ['', ''];
  }
  return pages;
}

/** The places, from 0, of the texts that these lines name. A line may have lost any part of its word. */
export function readPlaces(lines: string): Set<number> {
  const places = new Set<number>();
  for (const line of lines.split('\n')) {
    let place = 0;
    for (let at = line.indexOf(' ') + 1; at < line.length; at++) {
      place += line.charCodeAt(at) - NO_GAP;
      places.add(place);
    }
  }
  return places;
}
