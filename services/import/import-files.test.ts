import { appendFileSync, statSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, it, vi } from 'vitest';
import { hasSettled, listInputFiles } from '@/adapters/files/input-files';
import { jsonLines } from '@/core/importers/fixtures/read-text';
import { captureLine, claude, gemini } from '@/core/importers/fixtures/samples';
import { useTestDatabase } from '@/testing/database';
import { importPaths, totals } from '@/testing/imports';
import { teamActor } from '@/testing/stored-captures';
import { tempFolder } from '@/testing/temp-folder';
import { databaseDestination } from './destination';
import { followFiles } from './follow-files';
import { importFile } from './import-file';
import { importFiles } from './import-files';
import { watchPaths } from './watch-paths';

useTestDatabase();

const line = (id) => jsonLines([captureLine(id)]);
const settle = (path) => expect.poll(() => hasSettled(listInputFiles([path])[0], Date.now())).toBe(true);

describe('a folder', () => {
  it('is read to any depth and by content, and what is unrelated is passed over by name', async () => {
    const folder = tempFolder({
      'README.md': '# Logs\n',
      'a/b/deep.gz': gzipSync(line(1)),
      'broken.json': '{\n  "request": {',
      'list.json': JSON.stringify([captureLine(2), captureLine(3)], null, 2),
      'nothing.jsonl': '{"note":1}\n',
      'one.txt': JSON.stringify(captureLine(4), null, 2),
      'settings.json': '{"theme":"dark"}',
    });
    symlinkSync(folder, join(folder, 'loop'));
    const report = await importPaths(teamActor(), [folder]);
    expect(report.imported).toBe(4);
    expect(report.rejected.map(({ file }) => relative(folder, file))).toEqual(['broken.json', 'nothing.jsonl']);
    expect(report.passed_over.map((file) => relative(folder, file))).toEqual(['README.md', 'settings.json']);
  });

  it('goes on after a cut gzip file, which a file named outright reports too', async () => {
    const folder = tempFolder({ 'a.jsonl.gz': gzipSync(line(1)).subarray(0, -3), 'b.jsonl': line(2), 'c.md': 'Hi' });
    expect(await importPaths(teamActor(), [folder, join(folder, 'c.md')])).toMatchObject({
      imported: 2,
      rejected: [{ line: 2, reason: expect.stringMatching(/cut.*were kept/) }, { reason: 'Not a JSON object.' }],
    });
  });
});

describe('a second import', () => {
  async function importedOnce() {
    const actor = teamActor();
    const path = join(tempFolder({ 'a.jsonl': `${line(1)}oops\n${line(2)}` }), 'a.jsonl');
    await settle(path);
    return { actor, path, first: await importPaths(actor, [path]) };
  }

  it('reports an unchanged file in full without reading it', async () => {
    const { actor, path, first } = await importedOnce();
    const read = vi.fn(importFile);
    const second = await importFiles(databaseDestination(actor), listInputFiles([path]), { read });
    expect(second).toEqual({ ...first, imported: 0, duplicates: 2 });
    expect(read).not.toHaveBeenCalled();
  });

  it('reads a file that changed under the same size and date', async () => {
    const { actor, path } = await importedOnce();
    const { atime, mtime } = statSync(path);
    writeFileSync(path, `${line(1)}oops\n${line(3)}`);
    utimesSync(path, atime, mtime);
    expect(await importPaths(actor, [path])).toMatchObject({ imported: 1, duplicates: 1 });
  });

  it('reads it for another team', async () => {
    const { path } = await importedOnce();
    expect((await importPaths(teamActor(), [path])).imported).toBe(2);
  });

  it('reads a file whose captures could not be stored', async () => {
    const actor = teamActor();
    const path = join(tempFolder({ 'a.jsonl': line(1) }), 'a.jsonl');
    await settle(path);
    const down = { ...databaseDestination(actor), store: () => Promise.reject(new Error('down')) };
    await expect(importFiles(down, listInputFiles([path]))).rejects.toThrow('down');
    expect((await importPaths(actor, [path])).imported).toBe(1);
  });
});

describe('following files', () => {
  it('reads only what was added to a large log, and all of one that was rewritten', async () => {
    const actor = teamActor();
    const start = jsonLines([claude.user('x'.repeat(70_000)), claude.reply('msg_1', claude.text('A'), 1)]);
    const path = join(tempFolder({ 'log.jsonl': start + line(1) }), 'log.jsonl');
    const read = followFiles();
    const round = () => importFiles(databaseDestination(actor), listInputFiles([path]), { growing: true, read });
    const later = jsonLines([claude.reply('msg_1', claude.text('B'), 50)]);
    expect(await round()).toMatchObject({ imported: 2 });
    appendFileSync(path, later.slice(0, 99));
    expect(await round()).toMatchObject({ imported: 0, duplicates: 0, rejected: [] });
    appendFileSync(path, `${later.slice(99)}oops\n`);
    expect(await round()).toMatchObject({ imported: 1, duplicates: 0, rejected: [{ line: 5 }] });
    writeFileSync(path, line(2) + start + line(1) + later);
    expect(await round()).toMatchObject({ imported: 1, duplicates: 2 });
    expect(await totals(actor)).toMatchObject({ captures: 3, output_tokens: 70 });
  });

  it('picks up new and rewritten files, and outlasts an outage', async () => {
    const actor = teamActor();
    const folder = tempFolder();
    const destination = databaseDestination(actor);
    const store = vi.fn(destination.store).mockRejectedValueOnce(new Error('down'));
    const [stop, reports, onOutage] = [new AbortController(), [], vi.fn()];
    const options = { signal: stop.signal, onReport: (report) => reports.push(report), onOutage, intervalMs: 10 };
    const watching = watchPaths({ ...destination, store }, [folder], options);
    const chat = (...ids) => JSON.stringify({ ...gemini.header, messages: ids.map((id) => gemini.reply(id)) }, null, 2);
    for (const [text, captures] of [
      [chat('g1'), 1],
      [chat('g1', 'g2').slice(0, -9), 1],
      [chat('g1', 'g2'), 2],
    ]) {
      const rounds = reports.length;
      writeFileSync(join(folder, 'chat.json'), text);
      await expect.poll(() => reports.length, { timeout: 20_000 }).toBeGreaterThan(rounds);
      await expect.poll(() => totals(actor), { timeout: 20_000 }).toMatchObject({ captures });
    }
    stop.abort();
    await watching;
    expect(onOutage).toHaveBeenCalledOnce();
    expect(reports.flatMap((report) => report.rejected)).toEqual([]);
  });
});
