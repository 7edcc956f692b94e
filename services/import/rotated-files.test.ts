import { appendFileSync, copyFileSync, readFileSync, renameSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, it, onTestFinished, vi } from 'vitest';
import { jsonLines } from '@/core/importers/fixtures/read-text';
import { captureLine } from '@/core/importers/fixtures/samples';
import { useTestDatabase } from '@/testing/database';
import { totals } from '@/testing/imports';
import { teamActor } from '@/testing/stored-captures';
import { tempFolder } from '@/testing/temp-folder';
import { databaseDestination } from './destination';
import { watchPaths } from './watch-paths';

useTestDatabase();

const line = (id) => jsonLines([captureLine(id)]);

/** Watches a log of one line, beside an old archive and another log, which are none of its business. */
async function watching(wholeFolder = false) {
  const others = wholeFolder ? {} : { 'calls.jsonl.9': line(90), 'calls-other.jsonl': line(91) };
  const folder = tempFolder({ 'calls.jsonl': line(1), ...others });
  const [actor, log, stop] = [teamActor(), join(folder, 'calls.jsonl'), new AbortController()];
  if (!wholeFolder) utimesSync(`${log}.9`, 0, 0);
  const destination = databaseDestination(actor);
  const store = vi.fn(destination.store);
  const rejected = [];
  const options = {
    signal: stop.signal,
    onReport: (report) => rejected.push(...report.rejected),
    onOutage() {},
    intervalMs: 10,
  };
  const done = watchPaths({ ...destination, store }, [wholeFolder ? folder : log], options);
  onTestFinished(() => {
    stop.abort();
    return done;
  });
  const until = async (captures) => {
    await expect.poll(() => totals(actor), { timeout: 10_000 }).toMatchObject({ captures });
    expect(rejected).toEqual([]);
  };
  await until(1);
  return { log, store, until };
}

it.each([
  ['renamed', (log) => renameSync(log, `${log}.1`)],
  ['moved away', (log) => renameSync(log, join(tempFolder(), 'old'))],
  ['deleted', (log) => rmSync(log)],
  ['copied and emptied', (log) => copyFileSync(log, `${log}.1`)],
  ['copied under a date and emptied', (log) => copyFileSync(log, log.replace(/\.jsonl$/, '-2027-01-02.jsonl'))],
  ['packed and emptied', (log) => writeFileSync(`${log}.1.gz`, gzipSync(readFileSync(log)))],
])('reads the last lines of a log that is %s', async (_how, rotate) => {
  const { log, until } = await watching();
  appendFileSync(log, line(2));
  rotate(log);
  writeFileSync(log, line(3));
  await until(3);
});

it('reads the last lines of a log that leaves a watched folder', async () => {
  const { log, until } = await watching(true);
  appendFileSync(log, line(2));
  renameSync(log, join(tempFolder(), 'old'));
  await until(2);
});

it('reads two rotations in one round through an outage, and what is written to the old log afterwards', async () => {
  const { log, store, until } = await watching();
  store.mockRejectedValueOnce(new Error('down'));
  for (const id of [2, 3]) {
    appendFileSync(log, line(id));
    renameSync(log, `${log}.${id}`);
  }
  await until(3);
  appendFileSync(`${log}.2`, line(4));
  await until(4);
});
