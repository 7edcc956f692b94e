import { renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { jsonLines } from '@/core/importers/fixtures/read-text';
import { captureLine, codex } from '@/core/importers/fixtures/samples';
import { useTestDatabase } from '@/testing/database';
import { importPaths, totals, upload, watch } from '@/testing/imports';
import { teamActor } from '@/testing/stored-captures';
import { tempFolder } from '@/testing/temp-folder';
import { zstdFrame } from '@/testing/zstd';

useTestDatabase();

const rollout = (id: string, input: number) =>
  jsonLines([
    codex.meta(id),
    codex.turn('t1'),
    codex.says('assistant', 'Forty.'),
    codex.counts([input, 9], [input, 9]),
  ]);
const lines = (count: number) => jsonLines(Array.from({ length: count }, (_, index) => captureLine(index)));

it('reads zstd in a folder, by its path and as an upload, whatever its name', async () => {
  const folder = tempFolder({ 'old.jsonl.zst': zstdFrame(rollout('a', 9000)), unnamed: zstdFrame(rollout('b', 500)) });
  const [first, second] = [teamActor(), teamActor()];
  expect(await importPaths(first, [folder])).toMatchObject({ imported: 2, rejected: [], passed_over: [] });
  await importPaths(second, [join(folder, 'old.jsonl.zst')]);
  await upload(second, zstdFrame(rollout('b', 500)));
  for (const actor of [first, second]) expect((await totals(actor)).input_tokens).toBe(9500);
});

it('reads every frame, past those that are to be skipped', async () => {
  const skippable = Buffer.from('502a4d1802000000abcd', 'hex');
  const body = Buffer.concat([skippable, zstdFrame(rollout('a', 100)), skippable, zstdFrame(lines(900))]);
  expect((await upload(teamActor(), body)).report).toMatchObject({ imported: 901, rejected: [] });
});

it('counts a watched log once when Codex packs it, and takes what it had missed', async () => {
  const folder = tempFolder({ 'a.jsonl': rollout('a', 100) });
  const actor = teamActor();
  watch(actor, [folder]);
  await expect.poll(async () => (await totals(actor)).input_tokens, { timeout: 20_000 }).toBe(100);
  const packed = join(tempFolder(), 'packed');
  writeFileSync(packed, zstdFrame(rollout('a', 100) + jsonLines([codex.counts([200, 9], [300, 18])])));
  renameSync(packed, join(folder, 'a.jsonl.zst'));
  rmSync(join(folder, 'a.jsonl'));
  await expect.poll(() => totals(actor), { timeout: 20_000 }).toMatchObject({ captures: 2, input_tokens: 300 });
});

it.each([
  ['cut', zstdFrame(lines(600)).subarray(0, -10), /zstd data is cut.*Kept [1-9]\d+ captures/],
  ['followed by rubbish', Buffer.concat([zstdFrame(lines(2)), Buffer.alloc(40, 7)]), /zstd data is damaged.*Kept 2/],
  ['of a huge window', zstdFrame(lines(1), 30), /window is over 128 MB/],
])('says so where the data is %s', async (_, body, message) => {
  expect((await upload(teamActor(), body)).fault?.message).toMatch(message);
});

it('stops a bomb', async () => {
  const spaces = Buffer.from([0x02, 0x00, 0x10, 0x20]);
  const bomb = Buffer.concat([zstdFrame('').subarray(0, 6), ...Array(100_000).fill(spaces)]);
  expect((await upload(teamActor(), bomb)).fault?.code).toBe('too_large');
});
