import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readBenchmarkFile } from '@/adapters/files/benchmark-file';
import { annotateCapture } from '@/services/captures/annotations';
import { exportCaptures } from '@/services/captures/export-captures';
import { getCapture } from '@/services/captures/get-capture';
import { storeCaptures } from '@/services/captures/store-captures';
import { useTestDatabase } from '@/testing/database';
import { storedIds, teamActor } from '@/testing/stored-captures';
import { tempFolder } from '@/testing/temp-folder';
import { lookupVisit, ORDERS_SKILL } from '@/testing/visits';
import { addPrompt, previewPrompt } from './add-to-benchmark';

useTestDatabase();

const FILE = '# Ours\r\nmodel: gpt-5-mini\r\nprompts:\r\n  - text: Hello # keep\r\ntrials: 2\r\n';

async function open() {
  const root = tempFolder({ 'b.yaml': FILE, 'compose.yaml': 'services: {}\n' });
  process.env.SKILLGAUGE_WORKSPACE = root;
  const actor = teamActor();
  const ids = await storedIds(actor, [...lookupVisit({ order: 7 }), ...lookupVisit({ order: 8 })]);
  return { root, actor, ids, id: ids[0] ?? '' };
}

test("any call of a turn gives the whole turn's prompt, and exactly what was shown is written", async () => {
  const { root, actor, ids, id } = await open();
  const previews = await Promise.all(ids.slice(0, 3).map((each) => previewPrompt(actor, each, { path: 'b.yaml' })));
  const added = previews[0]?.added ?? '';
  expect(previews.map((preview) => preview.added)).toEqual([added, added, added]);
  await expect(addPrompt(actor, id, { path: 'b.yaml' }, `${added}allow_hosts: [a.example]`)).rejects.toMatchObject({
    code: 'conflict',
  });

  await addPrompt(actor, id, { path: 'b.yaml' }, added);
  expect(readFileSync(join(root, 'b.yaml'), 'utf8')).toBe(FILE.replace('trials', `${added}trials`));
  expect((await readBenchmarkFile(join(root, 'b.yaml'))).benchmark.prompts[1]).toMatchObject({
    text: 'What is the total of order 7?',
    progress: [{ tool: 'read_skill', result: ORDERS_SKILL }],
    asserts: [{ value: 'HTTP 2' }, { type: 'response_contains', value: '4250' }],
    mocks: [
      { tool: 'http_request', match: { url: 'https://shop.example/orders/7' }, status: 200, result: '{"total":4250}' },
    ],
  });
  expect(added).not.toContain('x-shop');
  expect(previews[0]?.warnings[0]).toContain('"orders", which this benchmark lacks');
});

test('a new file is a benchmark that reaches nothing', async () => {
  const { root, actor, id } = await open();
  const choices = { path: 'new/traffic.yaml', left_out: [0, 1, 2], reply_contains: 'euros' };
  await addPrompt(actor, id, choices, (await previewPrompt(actor, id, choices)).added);
  const { benchmark } = await readBenchmarkFile(join(root, choices.path));
  expect(benchmark).toMatchObject({
    model: 'gpt-5-mini',
    connectors: [],
    allow_hosts: [],
    prompts: [{ asserts: [{ value: 'euros' }] }],
  });
});

test('nothing is written outside the workspace, to its settings, over another file, or by a viewer', async () => {
  const { root, actor, id } = await open();
  const outside = tempFolder();
  symlinkSync(outside, join(root, 'link'));
  symlinkSync(join(outside, 'gone.yaml'), join(root, 'dangling.yaml'));
  const paths = [
    '../x.yaml',
    join(outside, 'x.yaml'),
    'link/x.yaml',
    'dangling.yaml',
    'skillgauge.yaml',
    '.github/x.yml',
    'x.sh',
    'compose.yaml',
    'a\0.yaml',
    'b.yaml/x.yaml',
  ];
  const { added } = await previewPrompt(actor, id, { path: 'fine.yaml' });
  for (const path of paths)
    await expect(addPrompt(actor, id, { path }, added), path).rejects.toMatchObject({ code: 'invalid' });
  await expect(addPrompt(teamActor('viewer', actor.team), id, { path: 'fine.yaml' }, added)).rejects.toMatchObject({
    code: 'forbidden',
  });
  expect(readdirSync(outside)).toEqual([]);
});

test('a note keeps its author and time through export and import, and makes no new capture', async () => {
  const { actor, id } = await open();
  const note = await annotateCapture(actor, id, { note: ' Wrong total ' });
  expect(note).toMatchObject({ note: 'Wrong total', author: actor.name });
  const lines = [];
  for await (const line of exportCaptures(actor)) lines.push(line);
  expect(new Set((await storeCaptures(actor, lines)).map(({ status }) => status))).toEqual(new Set(['duplicate']));

  const other = teamActor();
  const [copy = ''] = await storedIds(
    other,
    lines.filter((line) => line.annotations).map((line) => ({ ...line, team: other.team })),
  );
  expect((await getCapture(other, copy)).annotations).toEqual([note]);
  await expect(annotateCapture(other, id, { note: 'Hi' })).rejects.toMatchObject({ code: 'not_found' });
});
