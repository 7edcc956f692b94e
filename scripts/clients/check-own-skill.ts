// The skill that Skillgauge ships, on a real client.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { packagePath } from '@/adapters/package-files';
import { CLIENTS } from '@/core/agents/clients';
import type { ClientSetup } from '@/core/agents/coding-client';
import type { ClientName } from '@/core/clients/profiles';
import { followsOwnSkill } from '@/testing/own-skill';
import { providerVariables } from '@/testing/real-clients';
import { runCli } from '@/testing/run-cli';
import { startScriptedModel } from '@/testing/scripted-model';
import { tempFolder } from '@/testing/temp-folder';

/** After `skillgauge setup`, the client lists the skill to its model, which can load it. */
export async function checkSetup(agent: ClientName, name: string, PATH: string): Promise<void> {
  const [client, home, folder] = [CLIENTS[agent], tempFolder(), tempFolder()];
  const installed = await runCli(['setup', client.program], { env: { HOME: home } });
  assert.equal(installed.code, 0, installed.stderr);

  const model = await startScriptedModel([{ load: 'skillgauge' }, { say: 'Done.' }]);
  const setup: ClientSetup = {
    ...{ model: name, dialect: client.dialects[0] ?? 'openai-chat', relay: model.url, key: 'dummy' },
    ...{ token_variable: null, home, folder, skills: [], servers: [], system_prompt: '' },
  };
  for (const [path, content] of Object.entries(client.files(setup))) {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    writeFileSync(join(home, path), content);
  }
  const { args, input } = client.command(setup, 'Why does my skill fail? Fix it.', 0);
  const env = { ...client.env(setup), PATH, HOME: home, NODE_ENV: 'production' as const };
  const running = promisify(execFile)(client.program, args, { cwd: folder, env });
  running.child.stdin?.end(input);
  await running.finally(model.close);
  const sent = model.billed.map(({ request }) => JSON.stringify(request));
  assert.ok(sent[0]?.includes('Finds out why an agent skill'), `${agent} did not list the skill`);
  assert.ok(sent.at(-1)?.includes('The person approves'), `${agent} did not load the skill`);
  console.log(`${agent} on ${name}: listed and loaded the skill that setup installed`);
}

export async function checkSkillBenchmark(agent: ClientName, name: string, PATH: string): Promise<void> {
  const [model, cwd] = [await startScriptedModel(followsOwnSkill()), tempFolder()];
  cpSync(packagePath('skills', 'skillgauge'), join(cwd, 'skillgauge'), { recursive: true });
  const args = ['run', 'skillgauge/benchmark.yaml', '--agent', agent, '--model', name, '--no-confirm', '--json'];
  const ran = await runCli(args, { cwd, env: { ...providerVariables(model), PATH } }).finally(model.close);
  assert.equal(ran.code, 0, `${agent}: ${ran.stderr}${ran.stdout}`);
  assert.ok(JSON.stringify(model.billed).includes('This API key has expired'), `${agent} did not run the command`);
  console.log(`${agent} on ${name}: passed the benchmark of the shipped skill`);
}
