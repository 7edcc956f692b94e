import { createHash } from 'node:crypto';
import { resolve } from 'node:path';
import { inArray, sql } from 'drizzle-orm';
import type { InputFile } from '@/adapters/files/input-files';
import { LOCAL_ACTOR } from '@/core/access/actor';
import type { FileReport } from '@/core/importers/report';
import { storableJson } from '@/core/text';
import { db } from '@/db/client';
import { importedFiles } from '@/db/schema/imports';
import { usageOnlyTeams } from '@/services/teams/usage-only';

/** Increase this when an importer learns to read more from the same bytes, so that remembered files are read again. */
export const READER_VERSION = 4;

function keyOf(scope: string, file: InputFile): string {
  return createHash('sha256')
    .update(`${READER_VERSION}\n${scope}\n${resolve(file.path)}`)
    .digest('base64url');
}

export async function recallFiles(scope: string, files: InputFile[]): Promise<Map<InputFile, FileReport>> {
  const byKey = new Map(files.map((file) => [keyOf(scope, file), file]));
  const rows = await db()
    .select()
    .from(importedFiles)
    .where(inArray(importedFiles.key, [...byKey.keys()]));
  const unchanged = new Map<InputFile, FileReport>();
  for (const { key, stamp, ...counts } of rows) {
    const file = byKey.get(key);
    if (file?.stamp === stamp) unchanged.set(file, { file: file.path, ...counts });
  }
  return unchanged;
}

export async function rememberFiles(scope: string, files: Map<InputFile, FileReport>): Promise<void> {
  if (files.size === 0) return;
  // A rejection may quote its line, whose team is unknown. So quotes are saved only if every team stores content.
  const quotes = (await usageOnlyTeams(LOCAL_ACTOR)).length === 0;
  const rows = [...files].map(([file, { accepted, rejected, rejected_count }]) => ({
    key: keyOf(scope, file),
    stamp: file.stamp ?? '',
    accepted,
    rejected: storableJson(
      quotes ? rejected : rejected.map(({ line, reason }) => ({ line, reason: reason.replace(/; found .*/s, '.') })),
    ),
    rejected_count,
  }));
  // One row a key, in one order: a file may be named twice, and two imports may run at once.
  const distinct = [...new Map(rows.map((row) => [row.key, row])).values()].sort((a, b) => (a.key < b.key ? -1 : 1));
  await db()
    .insert(importedFiles)
    .values(distinct)
    .onConflictDoUpdate({
      target: importedFiles.key,
      set: {
        stamp: sql`excluded.stamp`,
        accepted: sql`excluded.accepted`,
        rejected: sql`excluded.rejected`,
        rejected_count: sql`excluded.rejected_count`,
      },
    });
}
