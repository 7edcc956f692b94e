import { LRUCache } from 'lru-cache';
import { textTokens } from '@/core/dialects/estimate-tokens';
import { excerpt } from '@/core/text';

/** A stretch of text that is cut the same way wherever it is pasted. */
export interface Chunk {
  key: number;
  tokens: number;
  opening: string;
}

const SHORTEST = 96;
const LONGEST = 384;
const NEWLINE = 10;
/** What follows a line break where a paragraph, a heading or a tag begins. */
const OPENERS = new Set([...'\n\r#<'].map((character) => character.charCodeAt(0)));

const chunks = new LRUCache<number, Chunk>({ max: 100_000 });
const chunked = new LRUCache<string, Chunk[]>({
  max: 50_000,
  maxSize: 8e6,
  sizeCalculation: (_, text) => text.length + 1,
});

/**
 * At the next paragraph, else where a hash of the last 32 characters is lowest, at a line's end if there is one. The
 * cut depends on the text around it and not on offsets, so two copies fall into step whatever came before each.
 */
function nextCut(text: string, start: number): number {
  const end = Math.min(start + LONGEST, text.length);
  let [rolling, lowest, cut] = [0, Number.POSITIVE_INFINITY, end];
  for (let at = start; at < end; at++) {
    const code = text.charCodeAt(at);
    if (code === NEWLINE && OPENERS.has(text.charCodeAt(at + 1))) return at + 1;
    rolling = ((rolling << 1) + Math.imul(code, 0x9e3779b1)) | 0;
    const rank = code === NEWLINE ? rolling >>> 3 : (rolling >>> 3) + 2 ** 29;
    if (at >= start + SHORTEST && rank < lowest) {
      lowest = rank;
      cut = at + 1;
    }
  }
  return end === text.length ? end : cut;
}

/** 52 bits, from two multiplicative hashes. */
function keyOf(text: string): number {
  let [low, high] = [0x811c9dc5, text.length];
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    low = Math.imul(low ^ code, 0x01000193);
    high = Math.imul(high ^ (high >>> 15) ^ code, 0x85ebca6b);
  }
  return (high >>> 12) * 2 ** 32 + (low >>> 0);
}

function chunkOf(text: string): Chunk {
  const key = keyOf(text.trim());
  const known = chunks.get(key);
  if (known) return known;
  // A slice would keep the whole message in memory; this is a copy.
  const chunk = { key, tokens: textTokens(text), opening: Buffer.from(excerpt(text, 70)).toString() };
  chunks.set(key, chunk);
  return chunk;
}

export function chunkText(text: string): Chunk[] {
  const known = chunked.get(text);
  if (known) return known;
  const made: Chunk[] = [];
  for (let start = 0, cut = 0; start < text.length; start = cut) {
    cut = nextCut(text, start);
    const piece = text.slice(start, cut);
    if (piece.trim() !== '') made.push(chunkOf(piece));
  }
  chunked.set(text, made);
  return made;
}
