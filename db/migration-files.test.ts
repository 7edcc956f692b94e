import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { generateDrizzleJson, generateMigration } from 'drizzle-kit/api';
import { expect, test } from 'vitest';
import { packagePath } from '@/adapters/package-files';

/** Databases hold these already, and would never run them again. A release adds its own to the list. */
const RELEASED = [
  {
    tag: '0000_initial',
    when: 1798894068462,
    sql: '5d183e8c18161303864bbe87e5782a675211fd0f17e49bafcc1414f4f63f6ae2',
    snapshot: 'fac373ab5e236ee3e683e6afe1a7158c4be1795561834298166f1b8bef833dad',
  },
];

const read = (file) => readFileSync(packagePath('drizzle', file), 'utf8').replaceAll('\r\n', '\n');
const sha256 = (text) => createHash('sha256').update(text).digest('hex');
const migrations = JSON.parse(read('meta/_journal.json')).entries.map(({ tag, when }) => ({
  tag,
  when,
  sql: read(`${tag}.sql`),
  snapshot: read(`meta/${tag.slice(0, 4)}_snapshot.json`),
}));

test('released migrations never change', () => {
  const first = migrations.slice(0, RELEASED.length);
  expect(first.map((one) => ({ ...one, sql: sha256(one.sql), snapshot: sha256(one.snapshot) }))).toEqual(RELEASED);
});

test('each migration was generated after the one before it, and from it', () => {
  const files = readdirSync(packagePath('drizzle')).filter((name) => name.endsWith('.sql'));
  expect(files.sort()).toEqual(migrations.map(({ tag }) => `${tag}.sql`));
  for (const [index, next] of migrations.slice(1).entries()) {
    expect(next.when).toBeGreaterThan(migrations[index].when);
    expect(JSON.parse(next.snapshot).prevId).toBe(JSON.parse(migrations[index].snapshot).id);
  }
});

test('db/schema holds nothing that the migrations lack', async () => {
  const files = readdirSync(packagePath('db', 'schema')).filter((name) => name.endsWith('.ts'));
  const modules = await Promise.all(files.map((name) => import(packagePath('db', 'schema', name))));
  const schema = generateDrizzleJson(Object.assign({}, ...modules));
  const migrated = JSON.parse(migrations.at(-1).snapshot);
  const hint = 'Run: npm run db:generate -- NAME';
  // Compared first, since drizzle-kit would stop to ask whether something was renamed.
  const columns = ({ tables }) =>
    Object.keys(tables).flatMap((table) => Object.keys(tables[table].columns).map((name) => `${table}.${name}`));
  expect(columns(schema).sort(), hint).toEqual(columns(migrated).sort());
  expect(await generateMigration(migrated, schema), hint).toEqual([]);
});
