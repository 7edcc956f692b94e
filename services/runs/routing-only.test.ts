import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { packagePath } from '@/adapters/package-files';
import { SKILLS, useBenchmarkWorkspace } from '@/testing/benchmark-workspace';
import { useTestDatabase } from '@/testing/database';
import type { Asked } from '@/testing/mock-provider';
import { describeSandbox } from '@/testing/sandbox';
import { calling } from '@/testing/scripted-reply';
import { startUpstream } from '@/testing/upstream';

useTestDatabase();
const workspace = useBenchmarkWorkspace();

const request = (id: string, loads: boolean) => ({
  id,
  text: id,
  routing_only: true,
  asserts: [{ type: loads ? 'skill_loaded' : 'skill_not_loaded', skill: 'guide' }],
});
const outcomes = ({ prompts }) => Object.fromEntries(prompts.map(({ id, passed }) => [id, passed]));
const callsFor = (prompt: string) => workspace.provider.asked.filter((asked) => asked.prompt === prompt).length;

it('runs a file of should_trigger cases with one model call each, whichever way the agent chooses', async () => {
  const cases = ['load', 'answer', 'work'].flatMap((query) =>
    [true, false].map((should_trigger) => ({ id: `${query}-${should_trigger}`, query, should_trigger })),
  );
  const file = join(workspace.folder, 'guide/eval_set.json');
  writeFileSync(file, JSON.stringify(cases));
  workspace.provider.script = ({ prompt }) =>
    ({ load: calling('read_skill', { name: 'guide' }), work: calling('http_request', { url: 'x' }) })[prompt] ?? 'Hi.';
  const run = await workspace.run({ file, models: ['mock/small'] });
  expect(outcomes(run)).toEqual({
    'load-true': true,
    'load-false': false,
    'answer-true': false,
    'answer-false': true,
    'work-true': false,
    'work-false': true,
  });
  expect([workspace.provider.asked.length, run.score]).toEqual([6, 50]);
});

it('makes no call but the load, and lets a misspelt name be put right', async ({ onTestFinished }) => {
  const api = await startUpstream();
  onTestFinished(api.close);
  let reached = 0;
  api.answer = (_, response) => response.end(String(++reached));
  workspace.provider.script = ({ prompt, results }) =>
    prompt === 'work'
      ? calling('http_request', { url: api.url, method: 'DELETE' })
      : calling('read_skill', { name: results.length === 0 ? 'gide' : 'guide' });
  workspace.write({ skills: SKILLS, allow_hosts: [api.url], prompts: [request('work', false), request('typo', true)] });
  expect(outcomes(await workspace.run())).toEqual({ work: true, typo: true });
  expect([reached, callsFor('work'), callsFor('typo')]).toEqual([0, 1, 2]);
});

describeSandbox('a program', () => {
  it('is stopped at a shell read of the skill, or at its first other command, but not while it looks around', async () => {
    mkdirSync(join(workspace.folder, 'agent'));
    copyFileSync(packagePath('scripts/clients/command-agent.mjs'), join(workspace.folder, 'agent/agent.mjs'));
    const read = 'cat $SKILLS_DIR/guide/SKILL.md';
    const plans = {
      read: [read],
      work: ['ls && sleep 600 && make', read],
      look: ['pwd; ls -la', 'find $SKILLS_DIR -name SKILL.md', read],
    };
    workspace.provider.script = ({ prompt, results }: Asked) =>
      calling('bash', { command: plans[prompt][results.length] ?? 'true' });
    const prompts = [request('read', true), request('work', false), request('look', true)];
    workspace.write({ agent: { command: ['node', './agent/agent.mjs'] }, skills: SKILLS, prompts });
    const run = await workspace.run();
    expect([outcomes(run), run.score]).toEqual([{ read: true, work: true, look: true }, 100]);
    expect([callsFor('read'), callsFor('work'), callsFor('look'), run.total_tokens]).toEqual([1, 1, 3, 5000]);
  });
});
