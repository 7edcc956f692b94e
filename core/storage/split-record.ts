import { LRUCache } from 'lru-cache';
import { digest } from '@/core/digest';
import { isObject, type JsonObject } from '@/core/json';
import { maskSecrets } from '@/core/secrets/mask';

/** A message, system prompt or tool list: a stretch of a record's JSON that may recur in other records. */
export interface Piece {
  /** Its JSON, with secrets masked. */
  text: string;
  hash: string;
  masked: boolean;
  /** Masking has taken its length across `SMALLEST_PIECE`, one way or the other. */
  resized: boolean;
  /** This process has seen it before. That only guides the layout: forgetting a piece costs some space. */
  repeated: boolean;
}

/** Below this, the reference to a block costs about as much as the text. */
export const SMALLEST_PIECE = 200;
/** A mask may be longer than the password that it hides. */
const MAY_GROW_TO_PIECE = 160;

const [ARRAY, OBJECT, END] = [Symbol(), Symbol(), Symbol()];

const seen = new LRUCache<string, true>({ max: 100_000 });

/** Pieces that keep coming. Comparing one with its last appearance is far cheaper than serialising and hashing it. */
const recurring = new LRUCache<number, { leaves: unknown[]; piece: Piece }>({
  maxSize: 16 * 2 ** 20,
  sizeCalculation: ({ leaves, piece }) => 2 * piece.text.length + 16 * leaves.length,
});

/** A JSON value's keys and leaves in order: equal exactly when the values' texts are. */
function flatten(value: unknown, leaves: unknown[]): unknown[] {
  if (typeof value !== 'object' || value === null) leaves.push(value);
  else if (Array.isArray(value)) {
    leaves.push(ARRAY);
    for (const item of value) flatten(item, leaves);
    leaves.push(END);
  } else {
    leaves.push(OBJECT);
    for (const key of Object.keys(value)) {
      leaves.push(key);
      flatten((value as Record<string, unknown>)[key], leaves);
    }
    leaves.push(END);
  }
  return leaves;
}

/** Samples each string. It only picks the candidate to compare with. */
function quickHash(leaves: unknown[]): number {
  let sampleHash = leaves.length;
  for (const leaf of leaves) {
    if (typeof leaf !== 'string') continue;
    sampleHash = Math.imul(sampleHash, 31) + leaf.length;
    for (let at = leaf.length - 1; at >= 0; at -= 1 + (leaf.length >> 3))
      sampleHash = Math.imul(sampleHash, 31) + leaf.charCodeAt(at);
  }
  return sampleHash & 0x3fffffff;
}

/** A value as a piece, or as plain JSON, not yet masked, if it is too small to be one. */
function pieceOf(value: unknown): Piece | string {
  const leaves = flatten(value, []);
  const sampleHash = quickHash(leaves);
  const last = recurring.get(sampleHash);
  if (last?.leaves.length === leaves.length && last.leaves.every((leaf, index) => leaf === leaves[index]))
    return last.piece;

  const raw = JSON.stringify(value) ?? 'null';
  const isSmall = raw.length < SMALLEST_PIECE;
  if (isSmall && (raw.length < MAY_GROW_TO_PIECE || maskSecrets(raw).length < SMALLEST_PIECE)) return raw;
  const rawHash = digest(raw);
  // Only masked text is ever in `seen`, so a piece that is found there needs no masking.
  const text = seen.has(rawHash) ? raw : maskSecrets(raw);
  const masked = text !== raw;
  const hash = masked ? digest(text) : rawHash;
  const piece = { text, hash, masked, resized: isSmall || text.length < SMALLEST_PIECE, repeated: seen.has(hash) };
  seen.set(hash, true);
  if (piece.repeated) recurring.set(sampleHash, { leaves, piece });
  return piece;
}

/** A record's JSON is `between[0] + pieces[0] + between[1] + …`, where `between` is the text around the pieces. */
export interface SplitRecord {
  between: string[];
  pieces: Piece[];
  /** For each piece, the number of the conversation that it is a message of, if any. */
  lists: (number | null)[];
}

const WRAPPERS = new Set(['request', 'body']);
const LISTS = new Set(['messages', 'input', 'contents', 'system']);
const WHOLES = new Set(['tools', 'functions', 'system', 'instructions', 'systemInstruction', 'system_instruction']);

/** Serialises a record, cutting it around each message, system prompt and tool list of its requests. */
export function splitRecord(record: JsonObject): SplitRecord {
  const between: string[] = [];
  const pieces: Piece[] = [];
  const lists: SplitRecord['lists'] = [];
  let pending = '';
  let listCount = 0;

  function writePiece(value: unknown, list: number | null): void {
    const piece = pieceOf(value);
    if (typeof piece === 'string') {
      pending += piece;
      return;
    }
    between.push(pending);
    pieces.push(piece);
    lists.push(list);
    pending = '';
  }

  function writeArray<Item>(items: Item[], writeItem: (item: Item) => void): void {
    pending += '[';
    items.forEach((item, index) => {
      if (index > 0) pending += ',';
      writeItem(item);
    });
    pending += ']';
  }

  function writeField(key: string, value: unknown): void {
    if (WRAPPERS.has(key) && isObject(value)) writeObject(value);
    else if (key === 'calls' && Array.isArray(value) && value.every(isObject)) writeArray(value, writeObject);
    else if (LISTS.has(key) && Array.isArray(value)) {
      const list = listCount++;
      writeArray(value, (item) => writePiece(item, list));
    } else if (WHOLES.has(key)) writePiece(value, null);
    else pending += JSON.stringify(value);
  }

  function writeObject(object: JsonObject): void {
    let separator = '';
    pending += '{';
    for (const key of Object.keys(object)) {
      if (object[key] === undefined) continue;
      pending += `${separator}${JSON.stringify(key)}:`;
      separator = ',';
      writeField(key, object[key]);
    }
    pending += '}';
  }

  writeObject(record);
  between.push(pending);
  return { between, pieces, lists };
}

export function interleave<Item>(
  between: string[],
  items: Item[],
  textOf: (item: Item, index: number) => string,
): string {
  return items.reduce((text, item, index) => text + textOf(item, index) + between[index + 1], between[0] ?? '');
}
