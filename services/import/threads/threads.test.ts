import { availableParallelism } from 'node:os';
import { buffer } from 'node:stream/consumers';
import { gunzipSync, gzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { listInputFiles } from '@/adapters/files/input-files';
import { jsonLines } from '@/core/importers/fixtures/read-text';
import { captureLine, claude, codex, otlp } from '@/core/importers/fixtures/samples';
import { emptyReport } from '@/core/importers/report';
import { pg } from '@/db/client';
import { exportCaptures } from '@/services/captures/export-captures';
import { serverDestination } from '@/services/import/destination';
import { importFiles } from '@/services/import/import-files';
import { useTestDatabase } from '@/testing/database';
import { importPaths } from '@/testing/imports';
import { teamActor } from '@/testing/stored-captures';
import { tempFolder } from '@/testing/temp-folder';
import { startUpstream } from '@/testing/upstream';
import { expectInput, JOB_BYTES, stopThreads, usesThreads } from './pool';

useTestDatabase();
afterAll(stopThreads);

const KEY = 'sk-proj-Zq81LmW4xT7vB2nK9dHs5RfY';
/** Blanks fill a job at little cost. */
const padded = (lines, bytes) => lines.map((line) => `${line}${' '.repeat(bytes / lines.length)}\n`).join('');

function call(id, fields) {
  const line = captureLine(id, fields);
  line.request.messages.unshift({ role: 'system', content: `Use ${KEY}. ${'Be brief. '.repeat(30)}` });
  return JSON.stringify(line);
}

const calls = (name, count) =>
  Array.from({ length: count }, (_, at) => {
    if (at % 10 === 3) return '{"request": ';
    if (at % 10 === 6) return JSON.stringify({ request: {}, response: {} });
    return call(`${name}-${at % 35}`, at % 10 === 8 ? { team: 'other' } : {});
  });

const subAgent = (id, parent_thread_id) =>
  jsonLines([
    codex.meta(id, { source: { subagent: { thread_spawn: { parent_thread_id } } } }),
    codex.says('assistant', id),
    codex.counts([100, 5], [100, 5]),
  ]);

const session = (id) =>
  [claude.user('Fix it'), claude.reply(id, claude.toolUse(id, 'Read'), 5), claude.result(id, KEY)].map((line) =>
    JSON.stringify(line),
  );

const paths = [];
beforeAll(() => {
  const folder = tempFolder({
    'a.jsonl': padded(session('m1'), JOB_BYTES / 2),
    'b.jsonl.gz': gzipSync(calls('b', 12).join('\n')),
    'cut.jsonl.gz': gzipSync(calls('c', 12).join('\n')).subarray(0, -10),
    'notes.txt': 'Nothing to import.',
    'rollout-1.jsonl': subAgent('child', 'root'),
    'rollout-2.jsonl': padded(subAgent('grandchild', 'child').split('\n'), JOB_BYTES / 2),
    'trace.json': JSON.stringify(otlp.request(otlp.span(1, null, otlp.chat(10, 5)))),
  });
  // Capture JSONL in several slices, with a log that begins in one and ends in another.
  const [prompt, reply, result] = session('m2');
  const slices = [calls('d', 40), [prompt, reply, ...calls('e', 20)], [...calls('f', 20), result]];
  const joined = tempFolder({ 'joined.jsonl': slices.map((lines) => padded(lines, 1.2 * JOB_BYTES)).join('') });
  paths.push(folder, joined);
});

async function stored() {
  const actor = teamActor();
  const reports = [];
  for (const path of [...paths, paths[0]]) {
    if (!usesThreads()) await stopThreads();
    reports.push(await importPaths(actor, [path]));
  }
  const records = [];
  for await (const { team: _, ...record } of exportCaptures(actor)) records.push(record);
  const costs = await pg()`select source_id, cost_pico from captures where team = ${actor.team} order by 1`;
  // A session that Skillgauge names has the team in its name.
  const named = records.map((record) => (record.inferred?.includes('session') ? { ...record, session: '' } : record));
  return { reports, costs: [...costs], records: named.sort((a, b) => a.id.localeCompare(b.id)) };
}

async function sent() {
  const upstream = await startUpstream();
  onTestFinished(() => upstream.close());
  const lines = [];
  upstream.answer = async (request, response) => {
    const me = { kind: 'key', name: 'k', team: 'shop', admin: false, roles: { shop: 'ingest' } };
    if (request.method !== 'GET') lines.push(...String(gunzipSync(await buffer(request))).split('\n'));
    response.end(JSON.stringify(request.method === 'GET' ? me : emptyReport()));
  };
  if (!usesThreads()) await stopThreads();
  const report = await importFiles(serverDestination({ server: upstream.url, key: 'k' }), listInputFiles([paths[0]]));
  return { report, lines: lines.filter(Boolean).sort() };
}

describe.runIf(availableParallelism() > 1)('an import in threads', () => {
  it('stores, sends and reports what it would without them', async () => {
    const providers = [
      {
        id: 'openai',
        name: 'OpenAI',
        api_pattern: 'openai',
        model_match: { starts_with: 'gpt' },
        models: [{ id: 'gpt-5-mini', match: { equals: 'gpt-5-mini' }, prices: { input_mtok: 70, output_mtok: 0 } }],
      },
    ];
    await pg()`insert into price_tables ${pg()({ updated_at: new Date('2100-01-01'), updated_by: 'ann', source: 'a file', providers: pg().json(providers) })}`;
    const alone = { stored: await stored(), sent: await sent() };
    expect(usesThreads()).toBe(false);
    expectInput(Infinity);
    expect({ stored: await stored(), sent: await sent() }).toEqual(alone);
    expect(usesThreads()).toBe(true);

    const { reports, records, costs } = alone.stored;
    expect(reports[0].passed_over).toHaveLength(1);
    expect(reports[1].rejected.slice(0, 3).map(({ line }) => line)).toEqual([4, 7, 9]);
    expect(reports[1].duplicates).toBeGreaterThan(0);
    expect(records.find(({ id }) => id === 'm2').tool_calls).toMatchObject([{ result: '[REDACTED]' }]);
    expect(records.filter(({ session }) => session === 'root')).toHaveLength(2);
    expect(String(costs.find(({ source_id }) => source_id === 'call-d-20').cost_pico)).toBe('7000000000');
    expect(alone.sent.lines.length).toBeGreaterThan(10);
    expect(JSON.stringify(alone)).not.toContain(KEY);
  });
});
