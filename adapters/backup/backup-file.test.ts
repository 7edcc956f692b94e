import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import type { Manifest } from '@/core/backup/manifest';
import { tempFolder } from '@/testing/temp-folder';
import { backupTarget, CHUNK_BYTES, checkBackup, readBackup, type Section, writeBackup } from './backup-file';

const manifest: Manifest = {
  version: '1.0.0',
  schema: 1,
  created_at: '2026-03-01T00:00:00.000Z',
  counts: { teams: 0, captures: 0, runs: 0, skills: 0, users: 0 },
  tables: [{ name: 'only', columns: [] }],
};

async function* holding(rows: Section): AsyncGenerator<Section> {
  yield [Buffer.from(JSON.stringify(manifest))];
  yield rows;
}

const folder = tempFolder();
const file = join(folder, 'backup');
const ROWS = Buffer.from(Array.from({ length: 300 }, (_, n) => n * n).join());
let whole: Buffer;

beforeAll(async () => {
  await writeBackup(file, holding([ROWS]));
  whole = readFileSync(file);
});

function checking(bytes: Buffer | string): Promise<Manifest> {
  writeFileSync(file, bytes);
  return checkBackup(file);
}

const rowsOf = (path: string) => readBackup(path, ({ table }) => buffer(table()));

test('reads back rows of any size, from a file that only its owner can read', async () => {
  const path = join(tempFolder(), 'large');
  const rows = [0, 1, CHUNK_BYTES, 2 * CHUNK_BYTES + 1, 7].map((size, n) => Buffer.alloc(size, n));
  expect(await writeBackup(path, holding(rows))).toBe(statSync(path).size);
  expect((await rowsOf(path)).equals(Buffer.concat(rows))).toBe(true);
  expect(statSync(path).mode & 0o777).toBe(0o600);
});

test('a file that is cut anywhere says so', async () => {
  const cuts = fc.oneof(
    fc.integer({ min: 1, max: whole.length - 1 }),
    fc.integer({ min: 1, max: 40 }),
    fc.constant(whole.length - 1),
  );
  await fc.assert(
    fc.asyncProperty(cuts, (length) =>
      expect(checking(whole.subarray(0, length)))
        .rejects.toThrow('is cut short')
        .then(() => true),
    ),
    { seed: 1, numRuns: 100 },
  );
});

test('a flipped bit is refused, unless it changes nothing that is read', async () => {
  await fc.assert(
    fc.asyncProperty(fc.nat(whole.length - 1), fc.nat(7), async (at, bit) => {
      const outcome = await checking(Buffer.from(whole.with(at, (whole[at] ?? 0) ^ (1 << bit)))).catch(
        (error) => error,
      );
      if (outcome instanceof Error) expect(outcome).toMatchObject({ name: 'SkillgaugeError', code: 'invalid' });
      else expect([outcome, await rowsOf(file)]).toEqual([manifest, ROWS]);
    }),
    { seed: 1, numRuns: 200 },
  );
});

test.each<[string, (bytes: Buffer) => Buffer | string]>([
  ['is empty', () => ''],
  ['skillgauge import', () => '{"messages": []}\n'],
  ['unpack it first', (bytes) => gzipSync(bytes)],
  ['saved as text', (bytes) => Buffer.from(bytes.toString('latin1').replaceAll('\n', '\r\n'), 'latin1')],
  ['is damaged', (bytes) => bytes.toString('utf8')],
  ['newer Skillgauge', (bytes) => Buffer.from(bytes.toString('latin1').replace('format 1', 'format 2'), 'latin1')],
])('says "%s" of such a file', async (message, change) => {
  await expect(checking(change(whole))).rejects.toThrow(message);
});

test('a backup that fails half way leaves the earlier one, and nothing else', async () => {
  writeFileSync(file, whole);
  async function* breaking() {
    yield ROWS;
    throw new Error('The connection broke.');
  }
  await expect(writeBackup(file, holding(breaking()))).rejects.toThrow('The connection broke.');
  await expect(writeBackup(file, holding([ROWS]), AbortSignal.abort())).rejects.toThrow('interrupted');
  expect(readdirSync(folder)).toEqual(['backup']);
  expect(readFileSync(file)).toEqual(whole);
});

test('refuses a folder, and a place that does not exist', async () => {
  for (const name of [folder, join(folder, 'new/'), '', '-'])
    await expect(backupTarget(name)).rejects.toThrow('is not a file');
  await expect(backupTarget(join(folder, 'none', 'backup'))).rejects.toThrow('does not exist');
  await expect(checkBackup(folder)).rejects.toThrow('is not a file');
  await expect(checkBackup(join(folder, 'none'))).rejects.toThrow('There is no file');
});

test('a backup replaces an earlier one or an empty file, and no other', async () => {
  const folder = tempFolder({ empty: '', 'calls.jsonl': '{}\n' });
  await writeBackup(await backupTarget(join(folder, 'empty')), Readable.from([]));
  await expect(backupTarget(join(folder, 'empty'))).resolves.toContain('empty');
  await expect(backupTarget(join(folder, 'calls.jsonl'))).rejects.toThrow('exists and is not a backup');
});
