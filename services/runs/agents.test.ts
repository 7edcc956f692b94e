import { chmodSync, mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { afterEach, expect, it } from 'vitest';
import { pairAgents } from '@/adapters/agents/open-agent';
import { switchSandboxOff } from '@/adapters/sandbox/open-sandbox';
import { createCallPolicy } from '@/core/proposals/call-policy';
import { executeAndCompare } from '@/services/running/execute-and-compare';
import { executeGroup } from '@/services/running/run-benchmark';
import { inEveryTeam, SKILLS, useBenchmarkWorkspace } from '@/testing/benchmark-workspace';
import { forgetWorkspace, useTestDatabase } from '@/testing/database';
import { describeSandbox } from '@/testing/sandbox';
import { calling } from '@/testing/scripted-reply';
import { tempFolder } from '@/testing/temp-folder';
import { startUpstream } from '@/testing/upstream';
import { approveProposal } from '../proposals/decide-proposal';
import { propose } from '../proposals/propose';
import { getRun } from './get-run';
import { planRuns } from './plan-runs';
import { reopenRuns } from './resume-run';
import { runVariant } from './run-variant';

useTestDatabase();
const workspace = useBenchmarkWorkspace();

const { PATH } = process.env;
afterEach(() => {
  process.env.PATH = PATH;
});

it('pairs each agent with the models that it can use', () => {
  const [claude, gpt] = ['claude-haiku-4-5', 'gpt-5.6'];
  expect(pairAgents(['builtin', 'claude-code', 'codex'], [gpt, claude]).map(Object.values)).toEqual([
    ['builtin', gpt],
    ['builtin', claude],
    ['claude-code', claude],
    ['codex', gpt],
  ]);
  expect(pairAgents(['gemini'], [gpt, 'mock/small'])).toEqual([{ agent: 'gemini', model: 'mock/small' }]);
  expect(() => pairAgents(['claude-code'], [gpt])).toThrow('The agent claude-code cannot use gpt-5.6');
});

describeSandbox('agents', () => {
  it('sets several side by side, each against itself without the skill', async () => {
    const reader = { command: ['sh', '-c', 'cat $SKILLS_DIR/*/SKILL.md; true'] };
    const prompts = [{ text: 'Go', asserts: [{ type: 'response_contains', value: 'brief' }] }];
    workspace.write({ agents: ['builtin', reader], baselines: ['no_skills'], skills: SKILLS, prompts });
    const group = await planRuns(workspace.actor, { file: workspace.file });
    await executeGroup(workspace.actor, group);
    const runs = await Promise.all(group.runs.map(({ id }) => getRun(workspace.actor, id)));
    const label = reader.command.join(' ');
    expect(runs).toMatchObject([
      { variant: null, agent: 'builtin', passed: false },
      { variant: label, agent: label, passed: true, baseline_id: runs[0]?.id },
      { variant: 'no skills', agent: 'builtin', baseline_id: runs[0]?.id },
      { variant: `${label}, no skills`, agent: label, passed: false, baseline_id: runs[1]?.id },
    ]);
  });

  it("pins a client's version, and names the install command for one that is missing", async () => {
    const bin = tempFolder();
    const install = (version: string) => {
      writeFileSync(join(bin, 'codex'), `#!/bin/sh\ntest "$1" = --version && echo codex-cli ${version}`);
      chmodSync(join(bin, 'codex'), 0o755);
    };
    process.env.PATH = [bin, '/usr/bin'].join(delimiter);
    workspace.write({ agent: 'opencode', prompts: [{ text: 'Go' }] });
    await expect(workspace.run()).rejects.toThrow('npm install -g opencode-ai');

    install('1.2.3');
    workspace.write({ agent: 'codex', prompts: [{ text: 'Go' }] });
    const run = await workspace.run();
    expect(run).toMatchObject({ status: 'incomplete', agent: 'codex', agent_version: '1.2.3' });
    install('1.3.0');
    await reopenRuns(workspace.actor, run.id, {});
    await expect(executeAndCompare(workspace.actor, run.id)).rejects.toThrow(
      'began on codex 1.2.3, and this machine has 1.3.0',
    );
  });

  it("tests a proposal in the trial's folder", async () => {
    await forgetWorkspace();
    mkdirSync(join(workspace.folder, 'shop'));
    writeFileSync(join(workspace.folder, 'shop/in.txt'), 'data');
    workspace.writeSkill('Run `cp input.txt out.txt`.');
    const asserts = [{ type: 'file_exists', path: 'out.txt' }];
    const prompts = Array.from({ length: 9 }, (_, index) => ({ text: `Copy number ${index}`, asserts }));
    workspace.write({ skills: SKILLS, files: 'shop', prompts });
    workspace.provider.script = ({ system, prompt, results: [skill, done] }) => {
      if (system.includes('propose_edits')) {
        const edits = prompt.includes("cannot stat 'input.txt'") ? [{ find: 'input.txt', replace: 'in.txt' }] : [];
        return calling('propose_edits', { rationale: 'The file has another name.', edits });
      }
      if (skill === undefined) return calling('read_skill', { name: 'guide' });
      return done === undefined ? calling('bash', { command: /`(.*)`/.exec(skill)?.[1] }) : 'Done.';
    };
    const proposal = await propose(workspace.actor, { run: (await workspace.run()).id });
    expect(proposal).toMatchObject({ status: 'pending', comparison: { verdict: 'improved' } });
    await approveProposal(workspace.actor, proposal.id);
    expect((await workspace.run()).passed).toBe(true);
  });

  it('lets an unread candidate only read from an allowed host, and never run without a sandbox', async () => {
    const host = await startUpstream();
    workspace.provider.script = ({ results: [result] }) =>
      result ?? calling('bash', { command: `curl -s ${host.url}; curl -s -X DELETE ${host.url}` });
    workspace.write({ shell: true, allow_hosts: [host.url], prompts: [{ text: 'Go' }] });
    const { id } = await workspace.run();
    const tried = async (allowed: string[]) => {
      host.requests.length = 0;
      await runVariant(await inEveryTeam(workspace.actor), {
        run: id,
        purpose: 'candidate',
        refuse: createCallPolicy(allowed).refuse,
      });
      return host.requests.map(({ method }) => method);
    };
    expect(await tried([])).toEqual(['GET']);
    expect(await tried(['network'])).toEqual(['GET', 'DELETE']);
    // This holds for the rest of the process, so it comes last.
    switchSandboxOff();
    await expect(tried([])).rejects.toThrow('never run with --no-sandbox');
    await host.close();
  });
});
