import { isDeepStrictEqual } from 'node:util';
import { withoutQuotes } from '@/core/erasure/without-quotes';
import type { JsonObject } from '@/core/json';
import { pg } from '@/db/client';

/** The JSON columns that quote captures beside their ids. */
const QUOTING = { proposals: ['evidence', 'effect', 'comparison'], loops: ['history'] };

const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/g;

async function sweepRow(table: string, columns: string[], id: string): Promise<void> {
  await pg().begin(async (tx) => {
    const [row] = await tx<JsonObject[]>`select ${tx(columns)} from ${tx(table)} where id = ${id} for no key update`;
    const gone = await tx<{ id: string }[]>`
      select id from unnest(${JSON.stringify(row).match(UUID) ?? []}::uuid[]) as id
      where not exists (select from capture_contents where capture_id = id)`;
    const swept = withoutQuotes(row, new Set(gone.map(({ id }) => id)));
    for (const column of columns) {
      if (isDeepStrictEqual(swept?.[column], row?.[column])) continue;
      await tx`update ${tx(table)} set ${tx(column)} = ${JSON.stringify(swept?.[column])}::text::jsonb where id = ${id}`;
    }
  });
}

/** Removes, from the team's proposals and loops, the quotes of captures whose content is gone. */
export async function sweepQuotes(team: string): Promise<void> {
  for (const [table, columns] of Object.entries(QUOTING)) {
    const rows = await pg()<{ id: string }[]>`select id from ${pg()(table)} where team = ${team}`;
    for (const { id } of rows) await sweepRow(table, columns, id);
  }
}
