import { pipeline } from 'node:stream/promises';
import { getTableColumns, getTableName, type Table } from 'drizzle-orm';
import type { TransactionSql } from 'postgres';

const SIGNATURE = 'PGCOPY\n\xff\r\n\0\0\0\0\0\0\0\0\0';
const POSTGRES_EPOCH_MS = Date.UTC(2000, 0, 1);
const UUID_OID = 2950;

/** Shorter than this, copying a string's characters is quicker than a call into the runtime. */
const SHORT_TEXT = 48;
const [SPACE, DASH] = [0x20, 0x2d];

const hexDigit = (code: number): number => (code & 0xf) + 9 * (code >> 6);

/** A growing buffer in Postgres's binary COPY format. */
class CopyBuffer {
  bytes = Buffer.allocUnsafeSlow(1 << 16);
  view = new DataView(this.bytes.buffer);
  end = 0;

  reserve(size: number): void {
    if (this.end + size <= this.bytes.length) return;
    const larger = Buffer.allocUnsafeSlow(Math.max(this.bytes.length * 4, this.end + size));
    this.bytes.copy(larger, 0, 0, this.end);
    this.bytes = larger;
    this.view = new DataView(larger.buffer);
  }

  int32(value: number): void {
    // Only Buffer's own methods throw for a value that does not fit.
    if ((value | 0) !== value) this.bytes.writeInt32BE(value, this.end);
    else this.view.setInt32(this.end, value);
    this.end += 4;
  }

  int64(value: number | bigint): void {
    if (typeof value === 'number' && Number.isSafeInteger(value)) {
      this.view.setInt32(this.end, Math.floor(value / 2 ** 32));
      this.view.setUint32(this.end + 4, value >>> 0);
    } else if (typeof value === 'bigint' && BigInt.asIntN(64, value) === value) this.view.setBigInt64(this.end, value);
    else this.bytes.writeBigInt64BE(BigInt(value), this.end);
    this.end += 8;
  }

  uuid(value: string): void {
    for (let at = 0; at < value.length; at += 2) {
      if (value.charCodeAt(at) === DASH) at++;
      this.bytes[this.end++] = (hexDigit(value.charCodeAt(at)) << 4) | hexDigit(value.charCodeAt(at + 1));
    }
  }

  text(value: string): void {
    this.reserve(value.length * 3);
    const { bytes, end } = this;
    let at = 0;
    if (value.length < SHORT_TEXT)
      for (; at < value.length && value.charCodeAt(at) < 0x80; at++) bytes[end + at] = value.charCodeAt(at);
    this.end += at === value.length ? at : bytes.write(value, end);
  }

  /** The number of words, and then each one with a NUL after it and a 16-bit count of no positions. */
  words(spaced: string): void {
    const source = Buffer.from(spaced && `${spaced} `);
    this.reserve(4 + 2 * source.length);
    const { bytes, end: start } = this;
    let [end, count] = [start + 4, 0];
    for (let at = 0; at < source.length; at++) {
      const byte = source[at] as number;
      if (byte !== SPACE) bytes[end++] = byte;
      else {
        bytes[end] = bytes[end + 1] = bytes[end + 2] = 0;
        end += 3;
        count++;
      }
    }
    this.view.setInt32(start, count);
    this.end = end;
  }
}

/** Room that is reserved before each field, enough for its length and any fixed-size value. */
const FIELD_ROOM = 32;

type Encoder = (out: CopyBuffer, value: never) => void;

const ENCODERS: Record<string, Encoder> = {
  text: (out, value: string) => out.text(value),
  uuid: (out, value: string) => out.uuid(value),
  integer: (out, value: number) => out.int32(value),
  bigint: (out, value: number | bigint) => out.int64(value),
  jsonb: (out, value: unknown) => out.text(`\x01${JSON.stringify(value)}`),
  'timestamp (3) with time zone': (out, value: Date) => {
    const ms = value.getTime() - POSTGRES_EPOCH_MS;
    out.int64(Number.isSafeInteger(ms * 1000) ? ms * 1000 : BigInt(ms) * 1000n);
  },
  boolean(out, value: boolean) {
    out.bytes[out.end++] = value ? 1 : 0;
  },
  'double precision'(out, value: number) {
    out.end = out.bytes.writeDoubleBE(value, out.end);
  },
  bytea(out, value: Buffer) {
    out.reserve(value.length);
    out.end += value.copy(out.bytes, out.end);
  },
  'uuid[]'(out, values: string[]) {
    out.reserve(20 + values.length * 20);
    for (const field of [1, 0, UUID_OID, values.length, 1]) out.int32(field);
    for (const value of values) {
      out.int32(16);
      out.uuid(value);
    }
  },
  tsvector: (out, value: string) => out.words(value),
};

/** Inserts whole rows with binary COPY, which takes a fraction of the CPU that INSERT does. */
export async function copyRows<T extends Table>(
  tx: TransactionSql,
  table: T,
  rows: T['$inferSelect'][],
): Promise<void> {
  if (rows.length === 0) return;
  const columns = Object.values(getTableColumns<Table>(table)).map((column) => {
    const encode = ENCODERS[column.getSQLType()];
    if (!encode) throw new Error(`No COPY encoder for ${column.getSQLType()}`);
    return { name: column.name, encode };
  });

  const out = new CopyBuffer();
  out.end = out.bytes.write(SIGNATURE, 'latin1');
  for (const row of rows as Record<string, never>[]) {
    out.reserve(2);
    out.view.setInt16(out.end, columns.length);
    out.end += 2;
    for (const { name, encode } of columns) {
      out.reserve(FIELD_ROOM);
      const start = out.end;
      const value = row[name];
      out.int32(-1);
      if (value === null || value === undefined) continue;
      encode(out, value);
      out.view.setInt32(start, out.end - start - 4);
    }
  }
  out.reserve(2);
  out.end = out.bytes.writeInt16BE(-1, out.end);

  const names = columns.map(({ name }) => `"${name}"`);
  const copy = tx.unsafe(`copy ${getTableName(table)} (${names}) from stdin (format binary)`);
  await pipeline([out.bytes.subarray(0, out.end)], await copy.writable());
}
