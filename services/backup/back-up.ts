import { resolve } from 'node:path';
import type { TransactionSql } from 'postgres';
import { backupTarget, type Section, writeBackup } from '@/adapters/backup/backup-file';
import type { Actor } from '@/core/access/actor';
import type { BackupReport, Manifest } from '@/core/backup/manifest';
import { dataTables, liftTimeouts, listed, withColumns } from '@/db/catalogue';
import { pg } from '@/db/client';
import { newestShipped } from '@/db/migrate';
import product from '@/package.json';
import { authorizeAdmin } from '@/services/authorize';

async function* sections(tx: TransactionSql, manifest: Manifest): AsyncGenerator<Section> {
  yield [Buffer.from(JSON.stringify(manifest))];
  for (const table of manifest.tables) {
    yield await tx.unsafe(`copy ${withColumns(table)} to stdout (format binary)`).readable();
  }
}

/** Writes all data as it stood at one moment. It blocks nothing except a restore. */
export async function backUp(actor: Actor, file: string, signal?: AbortSignal): Promise<BackupReport> {
  authorizeAdmin(actor, 'make a backup');
  const target = await backupTarget(file);
  const tables = await dataTables(pg());
  return pg().begin('isolation level repeatable read read only', async (tx) => {
    // Before the first query takes the snapshot, which would not protect against a restore's TRUNCATE.
    await tx.unsafe(`lock table ${listed(tables)} in access share mode`);
    await liftTimeouts(tx);
    const [counts] = await tx<[Manifest['counts']]>`
      select (select count(*) from teams)::int as teams, (select count(*) from captures)::int as captures,
        (select count(*) from runs)::int as runs, (select count(*) from skills)::int as skills,
        (select count(*) from users)::int as users`;
    const summary = { version: product.version, created_at: new Date().toISOString(), counts };
    const bytes = await writeBackup(target, sections(tx, { ...summary, schema: newestShipped(), tables }), signal);
    return { file: resolve(file), bytes, ...summary };
  });
}
