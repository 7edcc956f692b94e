// An older backup is loaded into a schema of its own, laid out as its version had it. The migrations that came since
// then run there, just as they would have on its database, and the live tables are never altered.
import { readMigrationFiles } from 'drizzle-orm/migrator';
import type { TransactionSql } from 'postgres';
import { packagePath } from '@/adapters/package-files';
import type { Layout } from '@/core/backup/manifest';
import { dataTables, withColumns } from './catalogue';

const STAGE = 'skillgauge_restore';

export interface Stage {
  /** As the older version had them. Until `migrate`, their names lead into the stage. */
  tables: Layout[];
  migrate(): Promise<void>;
  /** Copies the rows into these live tables, and removes the stage. */
  moveInto(tables: Layout[]): Promise<void>;
}

/** `schema` is the time of the newest migration that the backup's database had. */
export async function openStage(tx: TransactionSql, schema: number): Promise<Stage> {
  const migrations = readMigrationFiles({ migrationsFolder: packagePath('drizzle') });
  const applied = Math.max(1, migrations.filter(({ folderMillis }) => folderMillis <= schema).length);
  async function run(from: number, to?: number): Promise<void> {
    for (const statement of migrations.slice(from, to).flatMap(({ sql }) => sql)) {
      await tx.unsafe(statement.replaceAll('"public".', `"${STAGE}".`));
    }
  }

  const [{ path }] = await tx<[{ path: string }]>`select current_setting('search_path') as path`;
  await tx.unsafe(`create schema ${STAGE}; set local search_path = ${STAGE}`);
  await run(0, applied);
  return {
    tables: await dataTables(tx, applied),
    async migrate(): Promise<void> {
      await run(applied);
      await tx`select set_config('search_path', ${path}, true)`;
    },
    async moveInto(tables: Layout[]): Promise<void> {
      for (const table of tables) {
        const columns = table.columns.map(({ name }) => `"${name}"`);
        await tx.unsafe(
          `insert into ${withColumns(table)} overriding system value select ${columns} from ${STAGE}."${table.name}"`,
        );
      }
      await tx.unsafe(`drop schema ${STAGE} cascade`);
    },
  };
}
