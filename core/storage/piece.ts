import { LRUCache } from 'lru-cache';
import { digest } from '@/core/digest';
import { maskSecrets } from '@/core/secrets/mask';

/** A message, system prompt or tool list: a stretch of a record's JSON that may recur in other records. */
export interface Piece {
  /** Its JSON, with secrets masked. */
  text: string;
  hash: string;
  masked: boolean;
  /** Masking has taken its length across `SMALLEST_PIECE`, one way or the other. */
  resized: boolean;
  /** This process has met it before. That only guides the layout: forgetting a piece costs some space. */
  repeated: boolean;
}

/** Below this, the reference to a block costs about as much as the text. */
export const SMALLEST_PIECE = 200;
/** A mask may be longer than the password that it hides. */
const MAY_GROW_TO_PIECE = 160;

const [ARRAY, OBJECT, END] = [Symbol(), Symbol(), Symbol()];

const met = new LRUCache<string, true>({ max: 100_000 });

/** Pieces that keep coming. Comparing one with its last appearance is far cheaper than serialising and hashing it. */
const recurring = new LRUCache<number, { atoms: unknown[]; piece: Piece }>({
  maxSize: 16 * 2 ** 20,
  sizeCalculation: ({ atoms, piece }) => 2 * piece.text.length + 16 * atoms.length,
});

/** A JSON value's keys and leaves in order: equal exactly when the values' texts are. */
function flatten(value: unknown, atoms: unknown[]): unknown[] {
  if (typeof value !== 'object' || value === null) atoms.push(value);
  else if (Array.isArray(value)) {
    atoms.push(ARRAY);
    for (const item of value) flatten(item, atoms);
    atoms.push(END);
  } else {
    atoms.push(OBJECT);
    for (const key of Object.keys(value)) {
      atoms.push(key);
      flatten((value as Record<string, unknown>)[key], atoms);
    }
    atoms.push(END);
  }
  return atoms;
}

/** Samples each string. It only picks the candidate to compare with. */
function sketchOf(atoms: unknown[]): number {
  let sketch = atoms.length;
  for (const atom of atoms) {
    if (typeof atom !== 'string') continue;
    sketch = Math.imul(sketch, 31) + atom.length;
    for (let at = atom.length - 1; at >= 0; at -= 1 + (atom.length >> 3))
      sketch = Math.imul(sketch, 31) + atom.charCodeAt(at);
  }
  return sketch & 0x3fffffff;
}

/** A value as a piece, or as plain JSON, not yet masked, if it is too small to be one. */
export function pieceOf(value: unknown): Piece | string {
  const atoms = flatten(value, []);
  const sketch = sketchOf(atoms);
  const last = recurring.get(sketch);
  if (last?.atoms.length === atoms.length && last.atoms.every((atom, index) => atom === atoms[index]))
    return last.piece;

  const raw = JSON.stringify(value) ?? 'null';
  const isSmall = raw.length < SMALLEST_PIECE;
  if (isSmall && (raw.length < MAY_GROW_TO_PIECE || maskSecrets(raw).length < SMALLEST_PIECE)) return raw;
  const rawHash = digest(raw);
  // Only masked text is ever in `met`, so a piece that is found there needs no masking.
  const text = met.has(rawHash) ? raw : maskSecrets(raw);
  const masked = text !== raw;
  const hash = masked ? digest(text) : rawHash;
  const piece = { text, hash, masked, resized: isSmall || text.length < SMALLEST_PIECE, repeated: met.has(hash) };
  met.set(hash, true);
  if (piece.repeated) recurring.set(sketch, { atoms, piece });
  return piece;
}
