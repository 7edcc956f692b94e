import type { Sql } from 'postgres';
import { decompress } from '@/core/storage/compress';
import { pg } from '@/db/client';

/** Every row of every table that the catalogue knows, as text in a fixed order, with bodies decompressed. */
export async function tableContents(sql: Sql = pg()): Promise<Record<string, string[]>> {
  const contents: Record<string, string[]> = {};
  for (const { name } of await sql`select tablename as name from pg_tables where schemaname = 'public'`) {
    const rows = await sql.unsafe(`select * from "${name}"`);
    contents[name] = rows
      .map(
        ({ body, content = '', ...row }) =>
          JSON.stringify(row) +
          (Buffer.isBuffer(content) ? content.toString('latin1') : JSON.stringify(content)) +
          (Buffer.isBuffer(body) ? decompress(body) : (body ?? '')),
      )
      .sort();
  }
  return contents;
}

export async function tablesHolding(marker: string): Promise<string[]> {
  return Object.entries(await tableContents())
    .filter(([, rows]) => rows.some((row) => row.toLowerCase().includes(marker.toLowerCase())))
    .map(([name]) => name)
    .sort();
}
