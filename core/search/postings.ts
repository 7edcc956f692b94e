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
const [LINE_BREAK, SPACE] = [0x0a, 0x20];
/** So that nobody can choose words which all have one slot. It does not change what is written. */
const SEED = (Math.random() * 2 ** 31) | 0;
/** A page ends with the line that takes it past this many characters. Four usually fill a page of Postgres. */
const PAGE_LENGTH = 1800;

/** Bytes that Postgres sorts as JavaScript sorts the words, whatever the database's collation. */
export function sortKey(word: string): Buffer {
  return Buffer.from(word, 'utf16le').swap16();
}

/** The distinct words of some texts, and the index of each word that occurs among those, text after text. */
interface Vocabulary {
  words: string[];
  counts: number[];
  occurrences: Int32Array;
  /** Where each text's occurrences end. */
  ends: number[];
}

/** It has a hash table of its own, since making a string of every occurrence for a `Map` takes three times as long. */
function vocabularyOf(texts: string[]): Vocabulary {
  const all = `${texts.join(' ')} `;
  const bits = Math.ceil(Math.log2(all.length + 1));
  const slots = new Int32Array(2 ** bits).fill(-1);
  const found: Vocabulary = { words: [], counts: [], occurrences: new Int32Array(all.length >> 1), ends: [] };
  const { words, counts, occurrences } = found;
  let [at, total] = [0, 0];
  for (const { length } of texts) {
    for (const end = at + length + 1; at < end; at++) {
      const start = at;
      let hash = SEED;
      for (; all.charCodeAt(at) !== SPACE; at++)
        hash = Math.imul(hash ^ all.charCodeAt(at) ^ (hash >>> 15), 0x9e3779b1);
      if (at === start) continue;
      let slot = hash >>> (32 - bits);
      let index = slots[slot] as number;
      while (index >= 0 && !isAt(words[index] as string, all, start, at)) {
        slot = (slot + 1) & (slots.length - 1);
        index = slots[slot] as number;
      }
      if (index < 0) {
        index = slots[slot] = words.push(all.slice(start, at)) - 1;
        counts.push(0);
      }
      (counts[index] as number)++;
      occurrences[total++] = index;
    }
    found.ends.push(total);
  }
  return found;
}

function isAt(word: string, text: string, start: number, end: number): boolean {
  if (word.length !== end - start) return false;
  for (let at = 0; at < word.length; at++) if (word.charCodeAt(at) !== text.charCodeAt(start + at)) return false;
  return true;
}

/** The indexes of the words in order. Most differ in their first three characters, which compare quickly as a number. */
function inOrder(words: string[]): number[] {
  const starts = Float64Array.from(
    words,
    (word) => word.charCodeAt(0) * 2 ** 32 + (word.charCodeAt(1) || 0) * 2 ** 16 + (word.charCodeAt(2) || 0),
  );
  return [...words.keys()].sort(
    (a, b) => (starts[a] as number) - (starts[b] as number) || ((words[a] as string) < (words[b] as string) ? -1 : 1),
  );
}

/** Each of `texts` is distinct words with a space between them. */
export function writePostings(texts: string[]): PostingsPage[] {
  const { words, counts, occurrences, ends } = vocabularyOf(texts);
  const lines = new Uint16Array(words.reduce((length, word) => length + word.length + 2, ends.at(-1) ?? 0));
  const nextFree = new Int32Array(words.length);
  const pages: { first: string; last: string; start: number }[] = [];
  let at = 0;
  for (const index of inOrder(words)) {
    const word = words[index] as string;
    const page = pages.at(-1);
    if (page && at - page.start < PAGE_LENGTH) page.last = word;
    else pages.push({ first: word, last: word, start: at });
    lines[at++] = LINE_BREAK;
    for (let letter = 0; letter < word.length; letter++) lines[at++] = word.charCodeAt(letter);
    lines[at++] = SPACE;
    nextFree[index] = at;
    at += counts[index] as number;
  }
  const lastPlaces = new Int32Array(words.length);
  for (let [place, next] = [0, 0]; place < ends.length; place++) {
    for (; next < (ends[place] as number); next++) {
      const index = occurrences[next] as number;
      lines[(nextFree[index] as number)++] = NO_GAP + place - (lastPlaces[index] as number);
      lastPlaces[index] = place;
    }
  }
  const text = Buffer.from(lines.buffer).toString('utf16le');
  return pages.map(({ first, last, start }, number) => ({
    first_word: sortKey(first),
    last_word: sortKey(last),
    postings: text.slice(start, pages[number + 1]?.start),
  }));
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
