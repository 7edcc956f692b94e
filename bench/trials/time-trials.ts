// Prints the seconds that one task takes on a client, given by its name and folder: in a trial, and with the client alone.
// A trial's time is its share of a whole `skillgauge run`, whose start-up and storing are therefore counted.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { interleave, seconds } from '@/bench/frame/results';
import { CLIENTS } from '@/core/agents/clients';
import type { ClientSetup } from '@/core/agents/coding-client';
import type { ClientName } from '@/core/clients/profiles';
import setUpRunFolder from '@/testing/global-setup';
import { peerEnvironment } from '@/testing/peers';
import { clientPath, providerVariables, REAL_CLIENTS } from '@/testing/real-clients';
import { runCli, startCli } from '@/testing/run-cli';
import { startScriptedModel } from '@/testing/scripted-model';
import { tempFolder } from '@/testing/temp-folder';

const [TRIALS, ROUNDS] = [5, 3];
const PROMPT = 'Total the sales.';
const SKILL = '---\nname: tally\ndescription: Totals sales.\n---\nWrite the total into total.txt.\n';

process.on('exit', setUpRunFolder());
const client = CLIENTS[process.argv[2] as ClientName];
const { model } = REAL_CLIENTS[client.name];
const PATH = clientPath(client.name, process.argv[3] ?? '');
const scripted = await startScriptedModel([{ load: 'tally' }, { run: 'echo 42 > total.txt' }, { say: '42' }]);
const options = { home: tempFolder(), env: { ...providerVariables(scripted), PATH } };
await runCli(['skills', 'list'], options);
// It keeps the database running between commands, as `serve` does.
const worker = startCli(['worker'], options);

const prompts = [{ text: PROMPT, asserts: [{ type: 'file_contains', path: 'total.txt', value: '42' }] }];
const benchmark = {
  model,
  agent: client.name,
  trials: TRIALS,
  concurrency: 1,
  skills: [{ path: './tally/SKILL.md' }],
  prompts,
};
const file = join(
  tempFolder({ 'benchmark.yaml': JSON.stringify(benchmark), 'tally/SKILL.md': SKILL }),
  'benchmark.yaml',
);

async function inTrials(): Promise<void> {
  const ran = await runCli(['run', file, '--json'], options);
  assert.equal(ran.json().assertions_passed, TRIALS, ran.stderr);
}

/** With the same settings, and likewise in a new home folder. */
async function alone(): Promise<void> {
  const setup: ClientSetup = {
    model,
    dialect: client.dialects[0] ?? 'openai-chat',
    relay: scripted.url,
    key: 'dummy',
    token_variable: null,
    home: '',
    folder: tempFolder(),
    skills: ['tally'],
    servers: [],
    system_prompt: '',
  };
  const home = tempFolder({ ...client.files(setup), [`${client.skills_folder}/tally/SKILL.md`]: SKILL });
  const { args, input } = client.command({ ...setup, home }, PROMPT, 0);
  const env = peerEnvironment({ PATH, HOME: home, ...client.env(setup) });
  const running = promisify(execFile)(client.program, args, { cwd: setup.folder, env });
  running.child.stdin?.end(input);
  await running;
  assert.ok(existsSync(join(setup.folder, 'total.txt')));
}

try {
  const times = await interleave(ROUNDS, {
    trial: async () => (await seconds(inTrials)) / TRIALS,
    async alone() {
      let total = 0;
      for (let trial = 0; trial < TRIALS; trial++) total += await seconds(alone);
      return total / TRIALS;
    },
  });
  console.log(JSON.stringify(times));
} finally {
  await Promise.all([worker.stop(), scripted.close()]);
}
