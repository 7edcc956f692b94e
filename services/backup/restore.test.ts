import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import postgres from 'postgres';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { readBackup, writeBackup } from '@/adapters/backup/backup-file';
import { packagePath } from '@/adapters/package-files';
import { LOCAL_ACTOR } from '@/core/access/actor';
import type { Manifest } from '@/core/backup/manifest';
import { INSTALLATION_TABLES } from '@/db/catalogue';
import { pg } from '@/db/client';
import { authenticateKey } from '@/services/access/authenticate-key';
import { createKey } from '@/services/access/keys';
import { deleteCaptures } from '@/services/erasure/delete-captures';
import { chatRecord } from '@/testing/chat-records';
import { useTestDatabase } from '@/testing/database';
import { markedConversation, markedTrial } from '@/testing/marked-traffic';
import { actorWith, invitedPerson } from '@/testing/people';
import { runCli } from '@/testing/run-cli';
import { storedIds, teamActor } from '@/testing/stored-captures';
import { hasSystemPostgres, startSystemPostgres } from '@/testing/system-postgres';
import { tableContents } from '@/testing/table-contents';
import { tempFolder } from '@/testing/temp-folder';
import { backUp } from './back-up';
import { restore } from './restore';

const database = useTestDatabase();
const shop = teamActor('admin', 'shop');
const newFile = () => join(tempFolder(), 'backup');
let key: string;
let cookie: string;

/** Less what stays with an installation, and the restore's own entry in the audit log. */
async function data(sql = pg()) {
  const tables = Object.entries(await tableContents(sql)).filter(([name]) => !INSTALLATION_TABLES.includes(name));
  return Object.fromEntries(
    tables.map(([name, rows]) => [name, rows.filter((row) => !row.includes('backup.restore'))]),
  );
}

/** A sound file, with a right checksum, whose content has been changed. */
async function rewritten(change: (manifest: Manifest, tables: Buffer[]) => unknown): Promise<string> {
  const { file } = await backUp(LOCAL_ACTOR, newFile());
  const [manifest, tables] = await readBackup(file, async ({ manifest, table }) => {
    const tables = [];
    for (const _ of manifest.tables) tables.push(await buffer(table()));
    return [manifest, tables] as const;
  });
  change(manifest, tables);
  async function* sections() {
    for (const bytes of [Buffer.from(JSON.stringify(manifest)), ...tables]) yield [bytes];
  }
  await writeBackup(file, sections());
  return file;
}

beforeAll(async () => {
  const odd = 'Zoë\t東京\\N\n\\.\n😀';
  await storedIds(shop, [
    ...markedConversation(odd, { user: odd }),
    markedTrial(odd, 'nightly', false),
    chatRecord({ session: 'gone' }),
  ]);
  await deleteCaptures(shop, { kind: 'session', target: 'gone', confirm: true });
  ({ key } = await createKey(LOCAL_ACTOR, { team: 'shop' }));
  ({ cookie } = await invitedPerson('shop'));
});

test.runIf(hasSystemPostgres || process.env.CI)(
  "Debian's Postgres, with no superuser, gets the same tables and export",
  async () => {
    const target = await startSystemPostgres();
    const sql = postgres(target.url, { max: 1 });
    onTestFinished(() => sql.end().then(target.stop));
    const [from, to] = [{ env: { DATABASE_URL: database.url } }, { env: { DATABASE_URL: target.url } }];
    const file = newFile();

    const written = (await runCli(['backup', file, '--json'], from)).json();
    expect(written).toMatchObject({ file, counts: { captures: 4, runs: 1, users: 1 } });
    expect((await runCli(['restore', file, '--json'], to)).json()).toEqual({ ...written, paused: {} });
    expect(await data(sql)).toEqual(await data());
    const [ours, theirs] = await Promise.all([runCli(['export'], from), runCli(['export'], to)]);
    expect(ours.stdout.trim().split('\n')).toHaveLength(4);
    expect(theirs.stdout).toBe(ours.stdout);
    expect(await sql`select action from audit_entries order by id desc limit 1`).toEqual([
      { action: 'backup.restore' },
    ]);

    const released = packagePath('services/backup/fixtures/0.1.0.backup');
    expect((await runCli(['restore', released, '--replace'], to)).code).toBe(0);
    expect(await sql`select from captures`).toHaveLength(42);
  },
  120_000,
);

test('every table is in a backup, or is named as staying with its installation', async () => {
  const { tables } = await readBackup((await backUp(LOCAL_ACTOR, newFile())).file, async ({ manifest }) => manifest);
  const named = [...tables.map(({ name }) => name), ...INSTALLATION_TABLES];
  expect(named.sort()).toEqual(Object.keys(await tableContents()).sort());
});

test('data is replaced only on request, and keys and sessions work afterwards', async () => {
  const before = await data();
  const { file } = await backUp(LOCAL_ACTOR, newFile());
  await storedIds(teamActor(), [chatRecord()]);
  await expect(restore(LOCAL_ACTOR, file)).rejects.toThrow(/holds data already \(.*captures.*--replace/);
  await pg()`update runs set status = 'running', heartbeat_at = now()`;
  await expect(restore(LOCAL_ACTOR, file, { replace: true })).rejects.toThrow('A run is under way');
  await pg()`update runs set heartbeat_at = null`;
  await restore(LOCAL_ACTOR, file, { replace: true });
  expect(await data()).toEqual(before);
  expect(await authenticateKey(key)).toMatchObject({ team: 'shop' });
  expect(await actorWith(cookie)).toMatchObject({ roles: { shop: 'member' } });
});

test.each<[string, Parameters<typeof rewritten>[0]]>([
  ['newer Skillgauge', (manifest) => manifest.schema++],
  ['other tables', ({ tables }) => Object.assign(tables[0] ?? {}, { name: 'teams"; drop table captures; --' })],
  ['other tables', ({ tables }) => tables[0]?.columns.pop()],
  ['other tables', (manifest) => Object.assign(manifest, { schema: 0 })],
  ['bad rows', (_, tables) => tables.splice(-1, 1, Buffer.alloc(3_000_000, 'not rows'))],
  [
    'bad rows in trials',
    ({ tables }, rows) =>
      (rows[tables.findIndex(({ name }) => name === 'captures')] = rows[
        tables.findIndex(({ name }) => name === 'loops')
      ] as Buffer),
  ],
])('a refusal for "%s" changes nothing', async (message, change) => {
  const file = await rewritten(change);
  const before = await data();
  await expect(restore(LOCAL_ACTOR, file, { replace: true })).rejects.toThrow(message);
  expect(await data()).toEqual(before);
});

test('beside a writer, a backup is of one moment and a restore fails no write', async () => {
  let writing = true;
  const writer = (async () => {
    for (let n = 0; writing; n++) await storedIds(shop, [chatRecord({ id: `${n}` })]);
  })();
  const { file, counts } = await backUp(LOCAL_ACTOR, newFile());
  await restore(LOCAL_ACTOR, file, { replace: true });
  writing = false;
  await writer;
  await restore(LOCAL_ACTOR, file, { replace: true });
  const [found] = await pg()`
    select (select count(*)::int from captures) as rows, (select count(*)::int from capture_contents) as contents,
      (select sum(captures)::int from cost_rollups) as summed`;
  expect(found).toEqual({ rows: counts.captures, contents: counts.captures, summed: counts.captures });
});

test("a team's admin may do neither", async () => {
  await expect(backUp(shop, newFile())).rejects.toMatchObject({ code: 'forbidden' });
  await expect(restore(shop, newFile())).rejects.toMatchObject({ code: 'forbidden' });
});
