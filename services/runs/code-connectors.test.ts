import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packagePath } from '@/adapters/package-files';
import { conversationSteps } from '@/core/captures/conversation-steps';
import { readCapture } from '@/core/captures/read-capture';
import { observe } from '@/core/context/audit/observe';
import { condenseTrace, writeTrace } from '@/core/proposals/condense-trace';
import { exportCaptures } from '@/services/captures/export-captures';
import { getTrialWork } from '@/services/captures/get-trial-work';
import { listLoading } from '@/services/history/list-loading';
import { useBenchmarkWorkspace } from '@/testing/benchmark-workspace';
import { useTestDatabase } from '@/testing/database';
import type { Asked } from '@/testing/mock-provider';
import { calling, type Said } from '@/testing/scripted-reply';
import { details, storedIds, teamActor } from '@/testing/stored-captures';
import { listRuns } from './list-runs';

useTestDatabase();
const ws = useBenchmarkWorkspace();

async function linesOf(run: string) {
  const lines = [];
  for await (const line of exportCaptures(ws.actor, { run })) lines.push(line);
  return lines;
}

const official = (name: string, argument: string) => ({
  command: process.execPath,
  args: [packagePath(`node_modules/@modelcontextprotocol/server-${name}/dist/index.js`), argument],
});

const COUNT = `const { content } = await tools.files.read_text_file({ path: 'orders.csv' });
const late = content.split('\\n').filter((line) => line.endsWith(',late')).length;
return await tools.everything['get-sum']({ a: late, b: 8 });`;

/** Does the task with whichever tools it is offered, and knows nothing that it has not been shown. */
function countsLateOrders({ body, results }: Asked): Said {
  const offered = body.tools.map((tool) => tool.function.name);
  const last = results.at(-1) ?? '';
  if (last.startsWith('The sum')) return last;
  if (offered.includes('run_code')) return calling('run_code', { code: COUNT });
  if (!offered.includes('get-sum')) return calling('search_tools', { query: 'read_text_file get-sum' });
  if (!last.startsWith('id,')) return calling('read_text_file', { path: 'orders.csv' });
  return calling('get-sum', { a: last.split(',late').length - 1, b: 8 });
}

test('a task over a 1 MB result passes the same assertions in all three ways, and code wins', async () => {
  const rows = Array.from(
    { length: 40_000 },
    (_, n) => `${100_000 + n},customer-${100 + (n % 900)},${n % 40 ? 'sent' : 'late'}`,
  );
  const csv = `id,customer,status\n${rows.join('\n')}`.slice(0, 1_000_000 - 6);
  writeFileSync(join(ws.folder, 'orders.csv'), csv);
  const late = csv.split(',late').length - 1;
  const asserts = [
    { type: 'tool_order', tools: ['read_text_file', 'get-sum'], exact: true },
    { type: 'tool_called', tool: 'read_text_file', times: 1 },
    { type: 'tool_arguments', tool: 'get-sum', match: { a: late } },
    { type: 'tool_result_contains', tool: 'read_text_file', value: '139990,' },
    { type: 'response_contains', value: `is ${late + 8}` },
  ];
  ws.write({
    connectors: { files: official('filesystem', '.'), everything: official('everything', 'stdio') },
    max_result_chars: 1_000_000,
    prompts: [{ text: 'How many orders are late, with the 8 from the shop?', asserts }],
  });
  ws.provider.script = countsLateOrders;
  ws.provider.billsBySize = true;
  await ws.run({ baselines: ['eager', 'deferred', 'code'] });

  const { items } = await listRuns(ws.actor, {});
  expect(items.map(({ assertions_passed }) => assertions_passed)).toEqual([5, 5, 5]);
  const [result] = await listLoading(ws.actor);
  expect(result).toMatchObject({ servers: ['files', 'everything'], winner: 'code' });
  const [eager, deferred, code] = result.rows.map(({ total_tokens }) => total_tokens);
  expect(deferred).toBeLessThan(eager);
  expect(code).toBeLessThan(deferred / 100);
  expect(await listLoading(teamActor())).toEqual([]);

  const [line] = await linesOf(result.rows[2].run_id);
  const capture = readCapture(line);
  expect(capture.tool_calls[1]).toMatchObject({ name: 'read_text_file', result: csv, from_code: true });
  const audited = observe(line, capture, {}).flatMap(({ results }) => results.map(({ tool }) => tool));
  expect(new Set(audited)).toEqual(new Set(['run_code']));
});

const DESK = {
  connectors: [{ desk: { url: 'http://127.0.0.1:1/mcp', load: 'code' } }],
  mocks: [
    { connector: 'desk', tool: 'get_ticket', result: { state: 'open' } },
    { connector: 'desk', tool: 'close', error: 'It is locked' },
  ],
};

function runsCode(...codes: string[]) {
  ws.provider.script = ({ results }) => {
    const code = codes[results.length];
    return code === undefined ? 'Done.' : calling('run_code', { code });
  };
}

test('inner calls are scored, survive export and import, and are shown under their code', async () => {
  runsCode(
    'for (let id = 0; id < 30; id++) await tools.desk.get_ticket({ id });\nawait tools.desk.close();',
    'return (await tools.desk.get_ticket()).state',
  );
  ws.write({ ...DESK, prompts: [{ text: 'Close them' }] });
  const run = await ws.run();
  // The first code and its call to `close` failed.
  expect(run.tool_score).toBeCloseTo((100 * 32) / 34);

  const other = teamActor();
  const lines = await linesOf(run.id);
  const [id] = await storedIds(
    other,
    lines.map(({ team: _, ...line }) => line),
  );
  const [{ conversation, tool_calls, timing, tool_score }] = await details([id]);
  expect(tool_score).toBeCloseTo(32 / 34);
  const steps = conversationSteps(conversation, tool_calls).filter((step) => step.type === 'tool_call');
  expect(steps.map(({ call }) => [call.name, call.inner?.length])).toEqual([
    ['run_code', 31],
    ['run_code', 1],
  ]);
  expect(timing.map(({ kind }) => kind)).toEqual(['model', 'tool', 'model', 'tool', 'model']);
  expect((await getTrialWork(other, id)).code_calls).toHaveLength(34);

  const trace = writeTrace({ capture: readCapture(lines[0]) });
  const { text } = condenseTrace(trace, 1, { skill: 'guide', files: new Set() }, 500);
  expect(text).toContain('[… 27 tool calls left out');
  expect(text).toContain('Call by that code: close {}\nResult, which only the code saw: Error: It is locked');
  expect(text).toContain('Tool call: run_code return (await tools.desk.get_ticket()).state');
});

test('a trial with code is replayed', async () => {
  runsCode('return (await tools.desk.get_ticket()).state');
  ws.write({ ...DESK, prompts: [{ text: 'Look', asserts: [{ type: 'tool_called', tool: 'get_ticket' }] }] });
  ws.commit();
  expect(await ws.run({ against: 'main' })).toMatchObject({ passed: true, replayed_calls: 2, model_calls: 2 });
});

test("the trial's deadline ends code that is still running", async () => {
  runsCode('await new Promise(() => {})');
  ws.write({ ...DESK, trial_timeout_seconds: 1, prompts: [{ text: 'Wait' }] });
  const [line] = await linesOf((await ws.run()).id);
  expect(line.error).toBe('No final answer within trial_timeout_seconds (1)');
});
