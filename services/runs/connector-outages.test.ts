import { expect, onTestFinished, test, vi } from 'vitest';
import { packagePath } from '@/adapters/package-files';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { exportCaptures } from '@/services/captures/export-captures';
import { logInToConnector } from '@/services/connectors/log-in';
import { runBenchmark } from '@/services/running/run-benchmark';
import { useBenchmarkWorkspace } from '@/testing/benchmark-workspace';
import { useTestDatabase } from '@/testing/database';
import { startOAuthServer } from '@/testing/oauth-server';
import { calling } from '@/testing/scripted-reply';
import { teamActor } from '@/testing/stored-captures';
import { tempFolder } from '@/testing/temp-folder';

useTestDatabase();
const ws = useBenchmarkWorkspace();

const logIn = (url) =>
  logInToConnector(LOCAL_ACTOR, url, { show: async (page) => void (await fetch(page)), warn() {} });

/** Runs two prompts in turn against a server with a login. `between` happens as the second one starts. */
async function setUp(between, load = 'eager', call = calling('whoami', {})) {
  const server = await startOAuthServer();
  onTestFinished(server.close);
  vi.stubEnv('SKILLGAUGE_HOME', tempFolder());
  onTestFinished(() => void vi.unstubAllEnvs());
  await logIn(server.url);
  ws.write({
    connectors: { desk: { url: server.url, load } },
    concurrency: 1,
    prompts: [
      { id: 'a', text: 'A' },
      { id: 'b', text: 'B' },
    ],
  });
  const asked = [];
  ws.provider.script = ({ prompt, results }) => {
    if (asked.push(prompt) === 3) between(server);
    return results.length === 0 ? call : 'Done.';
  };
  return { asked };
}

/** Why each trial errored, by its prompt's id. */
async function errors({ id }) {
  const found = {};
  for await (const { prompt, errored } of exportCaptures(ws.actor, { run: id })) if (errored) found[prompt] = errored;
  return found;
}

test.each([
  ['eager', calling('whoami', {})],
  ['code', calling('run_code', { code: 'try { await tools.desk.whoami() } catch {}' })],
])('a trial whose login has ended stops, and stays out of the score (%s)', async (load, call) => {
  const { asked } = await setUp((desk) => desk.revokeAll(), load, call);
  const run = await ws.run();
  expect(run).toMatchObject({ status: 'incomplete', score: 100 });
  expect(await errors(run)).toEqual({ b: expect.stringContaining('skillgauge mcp login') });
  expect(asked).toEqual(['A', 'A', 'B']);
});

test('so does one whose server cannot be reached', async () => {
  await setUp((desk) => void desk.close());
  expect(await errors(await ws.run())).toEqual({ b: expect.stringContaining('could not be reached') });
});

test('a call that goes beyond the scope of the login counts against its trial', async () => {
  await setUp((desk) => Object.assign(desk.rules, { scope: 'write' }));
  expect(await ws.run()).toMatchObject({ status: 'complete', tool_score: 50 });
});

test('a call that ends a shared server counts against its own trial, and against no other', async () => {
  const desk = { command: process.execPath, args: [packagePath('adapters/mcp/fixtures/awkward-server.mjs')] };
  ws.write({
    connectors: { desk },
    concurrency: 1,
    prompts: [
      { id: 'a', text: 'crash' },
      { id: 'b', text: 'echo' },
    ],
  });
  ws.provider.script = ({ prompt, results }) => (results.length === 0 ? calling(prompt, {}) : 'Done.');
  const run = await ws.run();
  expect(run).toMatchObject({ status: 'incomplete', tool_score: 0 });
  expect(await errors(run)).toEqual({
    b: expect.stringContaining('"desk" cannot be used: the server ended with exit code 1'),
  });
});

test('a team may not use a login through a benchmark that no team owns', async () => {
  const { asked } = await setUp(() => {});
  await ws.run();
  asked.length = 0;
  await expect(runBenchmark(teamActor(), { file: ws.file })).rejects.toThrow('No team owns');
  expect(asked).toEqual([]);
});
