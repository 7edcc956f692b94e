import { pipeline } from 'node:stream/promises';
import { getTableColumns, getTableName, type Table } from 'drizzle-orm';
import type { TransactionSql } from 'postgres';

const SIGNATURE = 'PGCOPY\n\xff\r\n\0\0\0\0\0\0\0\0\0';
const POSTGRES_EPOCH_MS = Date.UTC(2000, 0, 1);
const UUID_OID = 2950;

/** A growing buffer in Postgres's binary COPY format. */
class CopyBuffer {
  bytes = Buffer.allocUnsafe(1 << 16);
  end = 0;

  reserve(size: number): void {
    if (this.end + size <= this.bytes.length) return;
    const larger = Buffer.allocUnsafe(Math.max(this.bytes.length * 4, this.end + size));
    this.bytes.copy(larger, 0, 0, this.end);
    this.bytes = larger;
  }

  int32(value: number): void {
    this.end = this.bytes.writeInt32BE(value, this.end);
  }

  int64(value: bigint): void {
    this.end = this.bytes.writeBigInt64BE(value, this.end);
  }

  text(value: string, encoding: BufferEncoding = 'utf8'): void {
    this.reserve(value.length * 3);
    this.end += this.bytes.write(value, this.end, encoding);
  }
}

/** Room that is reserved before each field, enough for its length and any fixed-size value. */
const FIELD_ROOM = 32;

type Encoder = (out: CopyBuffer, value: never) => void;

const ENCODERS: Record<string, Encoder> = {
  text: (out, value: string) => out.text(value),
  uuid: (out, value: string) => out.text(value.replaceAll('-', ''), 'hex'),
  integer: (out, value: number) => out.int32(value),
  bigint: (out, value: number | bigint) => out.int64(BigInt(value)),
  jsonb: (out, value: unknown) => out.text(`\x01${JSON.stringify(value)}`),
  'timestamp (3) with time zone': (out, value: Date) => out.int64(BigInt(value.getTime() - POSTGRES_EPOCH_MS) * 1000n),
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
      out.end += out.bytes.write(value.replaceAll('-', ''), out.end, 'hex');
    }
  },
  /** Distinct words, each ended by a NUL and a count of no positions. */
  tsvector(out, words: string[]) {
    out.int32(words.length);
    if (words.length > 0) out.text(`${words.join('\0\0\0')}\0\0\0`);
  },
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
  out.text(SIGNATURE, 'latin1');
  for (const row of rows as Record<string, never>[]) {
    out.reserve(2);
    out.end = out.bytes.writeInt16BE(columns.length, out.end);
    for (const { name, encode } of columns) {
      out.reserve(FIELD_ROOM);
      const start = out.end;
      const value = row[name];
      out.int32(-1);
      if (value === null || value === undefined) continue;
      encode(out, value);
      out.bytes.writeInt32BE(out.end - start - 4, start);
    }
  }
  out.text('\xff\xff', 'latin1');

  const names = columns.map(({ name }) => `"${name}"`);
  const copy = tx.unsafe(`copy ${getTableName(table)} (${names}) from stdin (format binary)`);
  await pipeline([out.bytes.subarray(0, out.end)], await copy.writable());
}
