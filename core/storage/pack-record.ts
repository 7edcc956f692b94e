import { randomUUID } from 'node:crypto';
import { digest } from '@/core/digest';
import type { JsonObject } from '@/core/json';
import type { CaptureRecord } from '@/core/records/record';
import { maskSecrets } from '@/core/secrets/mask';
import { decompress } from './compress';
import { interleave, type Piece, SMALLEST_PIECE, type SplitRecord, splitRecord } from './split-record';

export interface Block {
  hash: string;
  text: string;
}

export interface PackedRecord {
  /** The record with its secrets masked. */
  record: CaptureRecord;
  /** The same for two records that say the same, whatever Skillgauge has since masked or filled in. */
  fingerprint: string;
  /** What 0.1.0 took for it, where that differs: it went by a piece's length before masking. */
  former_fingerprint: string | null;
  /** JSON with a gap for each of `blocks`. It is stored compressed. */
  body: string;
  blocks: Block[];
}

/** JSON text never holds a raw NUL, so one can mark where a block goes. */
const GAP = '\0';

/**
 * A piece stays inline until it repeats. Once a conversation has repeated more than its system message, its new
 * messages will repeat too, so they become blocks at once and are not stored twice.
 */
function chooseBlocks({ pieces, lists }: SplitRecord): boolean[] {
  const repeats = new Map<number | null, number>();
  return pieces.map(({ repeated }, index) => {
    const list = lists[index] ?? null;
    const earlier = repeats.get(list) ?? 0;
    if (repeated) repeats.set(list, earlier + 1);
    return repeated || (list !== null && earlier >= 2);
  });
}

/** Sets apart what the source said, in a fixed order, from what an export added. The team is kept in the row. */
function partition(record: CaptureRecord): { said: JsonObject; added: JsonObject | null } {
  const fields: JsonObject = { ...record };
  const said: JsonObject = Object.create(null);
  const added: JsonObject = Object.create(null);
  for (const key of Object.keys(fields).sort()) {
    if (key === 'team') continue;
    (key === 'inferred' || record.inferred?.includes(key) ? added : said)[key] = fields[key];
  }
  return { said, added: record.inferred ? added : null };
}

/** Masks a record and lays it out for storage. */
export function packRecord(record: CaptureRecord): PackedRecord {
  const { said, added } = partition(record);
  const split = splitRecord(said);
  const between = split.between.map((text) => maskSecrets(text));
  const { pieces } = split;
  const fingerprintWith = (isInline: (piece: Piece) => boolean): string =>
    digest(interleave(between, pieces, (piece) => (isInline(piece) ? piece.text : piece.hash)));
  const fingerprint = fingerprintWith(({ text }) => text.length < SMALLEST_PIECE);
  const former_fingerprint = pieces.some(({ resized }) => resized)
    ? fingerprintWith(({ resized, text }) => resized && text.length >= SMALLEST_PIECE)
    : null;

  let masked = pieces.some((piece) => piece.masked) || between.some((text, index) => text !== split.between[index]);
  if (added) {
    const raw = JSON.stringify(added);
    const text = maskSecrets(raw);
    const rest = (between[0] ?? '').slice(1);
    between[0] = `${text.slice(0, -1)}${rest === '}' ? '' : ','}${rest}`;
    masked ||= text !== raw;
  }

  const isBlock = chooseBlocks(split);
  return {
    record: masked ? JSON.parse(interleave(between, pieces, ({ text }) => text)) : record,
    fingerprint,
    former_fingerprint,
    body: interleave(between, pieces, ({ text }, index) => (isBlock[index] ? GAP : text)),
    blocks: pieces.filter((_, index) => isBlock[index]),
  };
}

/** Stands where a block goes while a body is parsed. No record can hold it. */
const MARK = randomUUID();

/** `unpackRecord` for blocks that are parsed already. The records that it gives share them, and must not be changed. */
export function unpackSharing(body: Buffer, blockValues: unknown[]): CaptureRecord {
  const text = interleave(decompress(body).split(GAP), blockValues, (_, index) => `"${MARK}${index}"`);
  let left = blockValues.length;
  // A reviver would do the same, in several times the time.
  function fill(holder: JsonObject): void {
    for (const key of Object.keys(holder)) {
      const value = holder[key];
      if (left === 0) return;
      if (typeof value === 'object' && value !== null) fill(value as JsonObject);
      else if (typeof value === 'string' && value.startsWith(MARK)) {
        holder[key] = blockValues[Number(value.slice(MARK.length))];
        left--;
      }
    }
  }
  const record = JSON.parse(text);
  fill(record);
  return record;
}

export function unpackRecord(body: Buffer, blockTexts: string[]): CaptureRecord {
  return JSON.parse(interleave(decompress(body).split(GAP), blockTexts, String));
}
