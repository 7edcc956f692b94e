import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, it } from 'vitest';
import { readSkillFolder } from '@/adapters/files/skill-folder';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { RunStop } from '@/core/runs/run-stop';
import { pg } from '@/db/client';
import { benchmarksOfSkill, estimateMeasurement, getSkillGains } from '@/services/comparisons/skill-gains';
import { dropContent } from '@/services/erasure/drop-content';
import { expireContent } from '@/services/erasure/expire-content';
import { sweepTeam } from '@/services/erasure/sweep-team';
import { addSkills } from '@/services/skills/add-skills';
import { findSkillVersion } from '@/services/skills/get-version';
import { SKILLS, useBenchmarkWorkspace } from '@/testing/benchmark-workspace';
import { callsTool, chatRecord, user } from '@/testing/chat-records';
import { useTestDatabase } from '@/testing/database';
import type { Asked } from '@/testing/mock-provider';
import { describeSandbox } from '@/testing/sandbox';
import { calling } from '@/testing/scripted-reply';
import { storedIds, teamActor } from '@/testing/stored-captures';
import { tempFolder } from '@/testing/temp-folder';
import { cancelDraft, getDraft, queuedDrafts } from './get-draft';
import { estimateDraft, queueDraft, runDraft } from './start-draft';
import { workDraft } from './work-draft';

useTestDatabase();
const workspace = useBenchmarkWorkspace();
const inSkill = (name = '') => join(workspace.folder, 'guide', name);
const request = (more: object = {}) => ({ skill: 'guide', model: 'mock/small', ...more });
const draft = (more?: object) => runDraft(workspace.actor, request(more));
const outcomes = ({ tests }) => Object.fromEntries(tests.map(({ id, outcome }) => [id, outcome]));
const isDrafting = ({ body }: Asked) => body.tools?.[0]?.function.name === 'write_tests';
const drafting = () => workspace.provider.asked.filter(isDrafting).map(({ prompt }) => prompt);

const says = (id: string, value: string, type = 'response_contains') => ({
  id,
  text: `Task ${id}`,
  asserts: [{ type, value }],
});
const REQUESTS = [
  { text: 'Task in brief', should_load: true },
  { text: 'Something else', should_load: false },
];

/** Loads the skill for a task, and runs a command if the message gives one. Only the skill knows the word "brief". */
function agent({ prompt, system, results }: Asked) {
  if (prompt.includes('<criterion>')) {
    return JSON.stringify({
      verdicts: [{ criterion: 1, reason: 'So.', passed: prompt.includes('is polite') || prompt.includes('Hello') }],
    });
  }
  if (!system.includes('guide') || !prompt.startsWith('Task')) return 'Hello.';
  if (results.length === 0) return calling('read_skill', { name: 'guide' });
  const command = prompt.split('$ ')[1];
  return command && results.length === 1 ? calling('bash', { command }) : 'Hello, in brief.';
}

function answerWith(...answers: object[]) {
  workspace.provider.script = (asked) =>
    isDrafting(asked) ? calling('write_tests', answers[drafting().length - 1] ?? { tasks: [] }) : agent(asked);
}

beforeEach(async () => {
  await addSkills(workspace.actor, [inSkill()], { team: workspace.actor.team });
  answerWith({ tasks: [says('needed', 'brief')], requests: REQUESTS });
});

it('tries every test, marks or drops the weak ones, and writes a benchmark that gives the same results', async () => {
  const tasks = [
    says('needed', 'brief'),
    says('easy', 'hello'),
    says('hard', 'goodbye'),
    says('idle', 'rude', 'response_not_contains'),
    says('idle-rubric', 'The agent is polite.', 'rubric'),
    says('rubric', 'The agent greets.', 'rubric'),
  ];
  const requests = [...REQUESTS, { text: 'Task of another kind', should_load: false }];
  answerWith({ tasks, requests }, { tasks: [says('idle', 'brief')] });
  const { hash } = await readSkillFolder(inSkill());
  const done = await draft();

  expect(outcomes(done)).toEqual({
    needed: 'passes',
    easy: 'passes_without_skill',
    hard: 'fails',
    idle: 'passes',
    'idle-rubric': 'dropped',
    rubric: 'passes_without_skill',
    'should-load-1': 'passes',
    'should-not-load-1': 'passes',
    'should-not-load-2': 'fails',
  });
  expect(drafting()[1]).toContain('"dropped":"idle","kind":"task","why":"It passes when the agent does nothing."');
  expect(done).toMatchObject({ status: 'complete', file: 'guide/benchmark.yaml' });
  expect(done.spent_usd).toBeCloseTo(0.01 * workspace.provider.asked.length);
  const [stored] = await pg()`select sum(cost_pico)::float8 / 1e12 as usd from captures where team = ${done.team}`;
  expect(stored?.usd).toBeCloseTo(done.spent_usd ?? 0);
  const text = readFileSync(inSkill('benchmark.yaml'), 'utf8');
  expect(text).toMatch(/# Passes without the skill.*\n +- id: easy/);
  expect(text).toMatch(/# Fails with the skill.*response_contains: goodbye\n +- id: hard/);
  expect((await readSkillFolder(inSkill())).hash).toBe(hash);

  const run = await workspace.run({ file: inSkill('benchmark.yaml') });
  const kept = done.tests.filter(({ outcome }) => outcome !== 'dropped');
  expect(run.prompts.map(({ id, passed }) => [id, passed])).toEqual(
    kept.map(({ id, outcome }) => [id, outcome !== 'fails']),
  );
  const { gains } = await getSkillGains(workspace.actor, await findSkillVersion(workspace.actor, { name: 'guide' }));
  expect(gains).toMatchObject([
    { agent: 'builtin', drafted: true, prompts: 5, points: { delta: 40 }, tokens: { delta: 1000 } },
  ]);
});

it('keeps no request that should not load the skill, unless one that should did load it', async () => {
  answerWith({ tasks: [says('needed', 'brief')], requests: [{ text: 'Unheard', should_load: true }, REQUESTS[1]] });
  expect(outcomes(await draft())).toEqual({
    needed: 'passes',
    'should-load-1': 'fails',
    'should-not-load-1': 'dropped',
  });
});

it('writes nothing if no test is worth keeping, or if the model writes none', async () => {
  answerWith({ tasks: [says('idle', 'rude', 'response_not_contains')] });
  expect(await draft()).toMatchObject({ status: 'complete', file: null, run_id: null });
  workspace.provider.script = () => 'I would rather not.';
  expect(await draft()).toMatchObject({ status: 'error', message: expect.stringContaining('held no tests') });
  expect(readdirSync(inSkill())).toEqual(['SKILL.md']);
});

it('overwrites no file, and writes through no link', async () => {
  writeFileSync(inSkill('benchmark.yaml'), 'mine');
  symlinkSync(join(workspace.folder, 'elsewhere.yaml'), inSkill('benchmark-2.yaml'));
  expect((await draft()).file).toBe('guide/benchmark-3.yaml');
  expect([readFileSync(inSkill('benchmark.yaml'), 'utf8'), existsSync(inSkill('benchmark-2.yaml'))]).toEqual([
    'mine',
    false,
  ]);
});

it('writes beside the copy of a skill that it was given, and not beside the original', async () => {
  const copy = tempFolder({ 'SKILL.md': readFileSync(inSkill('SKILL.md')) });
  await runDraft(workspace.actor, request(), { file: join(copy, 'SKILL.md') });
  expect([readdirSync(copy), readdirSync(inSkill())]).toEqual([['SKILL.md', 'benchmark.yaml'], ['SKILL.md']]);
});

it('estimates without a call, stops at its budget, and goes on from there when it is asked again', async () => {
  expect((await estimateDraft(workspace.actor, request())).parts.map(({ usd }) => Number(usd) > 0)).toEqual([
    true,
    true,
    true,
    true,
  ]);
  expect(workspace.provider.asked).toEqual([]);
  const stopped = await draft({ budget_usd: 0.01 });
  expect(stopped).toMatchObject({ status: 'budget', file: null, spent_usd: 0.01 });
  expect(readdirSync(inSkill())).toEqual(['SKILL.md']);
  expect(await draft()).toMatchObject({ id: stopped.id, status: 'complete', spent_usd: 0.06 });
  expect(drafting()).toHaveLength(1);
});

it('is one job however often it is asked for, which another worker finishes without paying again', async () => {
  const [queued, again] = await Promise.all([1, 2].map(() => queueDraft(workspace.actor, request())));
  expect(again?.id).toBe(queued?.id);
  const id = queued?.id as string;
  const [stopper, { script }] = [new AbortController(), workspace.provider];
  workspace.provider.script = (asked) => {
    if (!isDrafting(asked) && !asked.system.includes('guide')) stopper.abort(new RunStop('interrupted', 'Stopping.'));
    return script(asked);
  };
  await workDraft(LOCAL_ACTOR, id, stopper.signal);
  expect(await queuedDrafts()).toContainEqual({ draft_id: id });
  const before = workspace.provider.asked.length;
  await workDraft(LOCAL_ACTOR, id);
  expect(await getDraft(workspace.actor, id)).toMatchObject({ status: 'complete', file: 'guide/benchmark.yaml' });
  expect(workspace.provider.asked.length - before).toBe(1);
});

it("is its team's alone, and calls no model once it is cancelled", async () => {
  const { id, team } = await queueDraft(workspace.actor, request());
  await expect(getDraft(teamActor(), id)).rejects.toThrow('no draft');
  await expect(cancelDraft(teamActor('viewer', team), id)).rejects.toMatchObject({ code: 'forbidden' });
  await expect(queueDraft(teamActor('viewer', team), request({ team }))).rejects.toMatchObject({ code: 'forbidden' });
  expect((await cancelDraft(workspace.actor, id)).status).toBe('cancelled');
  await workDraft(LOCAL_ACTOR, id);
  expect(workspace.provider.asked).toEqual([]);
});

const loadAfter = (text: string) =>
  chatRecord({ history: [user(text)], reply: callsTool('1', 'read_skill', { name: 'guide' }) });

it("shows the model its own team's uses, and forgets what may quote one that is deleted", async () => {
  const { team } = workspace.actor;
  await storedIds(teamActor(), [loadAfter('Words of another team')]);
  const ids = await storedIds(workspace.actor, [loadAfter('Guide me to Quillhaven')]);
  answerWith({ tasks: [{ ...says('needed', 'brief'), text: 'Task on Quillhaven' }], requests: REQUESTS });
  const { id, real_uses } = await draft();
  expect([real_uses, drafting()[0]?.includes('{"request":"Guide me to Quillhaven"}')]).toEqual([1, true]);

  await pg().begin((tx) => dropContent(tx, team, ids));
  await sweepTeam(team);
  const rows = await pg()`
    select to_json(drafts)::text from drafts where id = ${id} union all select to_json(runs)::text from runs where team = ${team}
    union all select preview from capture_contents join captures on id = capture_id where team = ${team}`;
  expect(JSON.stringify(rows)).not.toContain('Quillhaven');
});

it('keeps no word of a use that is deleted while the model is writing', async () => {
  const { team } = workspace.actor;
  const ids = await storedIds(workspace.actor, [loadAfter('Guide me to Quillhaven')]);
  workspace.provider.script = async (asked) => {
    if (!isDrafting(asked)) return agent(asked);
    await pg().begin((tx) => dropContent(tx, team, ids));
    await sweepTeam(team);
    return calling('write_tests', {
      tasks: [{ ...says('needed', 'brief'), text: 'Task on Quillhaven' }],
      requests: REQUESTS,
    });
  };
  expect((await draft()).real_uses).toBe(1);
  await expireContent(LOCAL_ACTOR, team);
  const rows = await pg()`
    select to_json(drafts)::text from drafts where team = ${team} union all select to_json(runs)::text from runs where team = ${team}`;
  expect(JSON.stringify(rows)).not.toContain('Quillhaven');
});

it('shows the model no use of a team that keeps usage only', async () => {
  await storedIds(workspace.actor, [loadAfter('Guide me to Quillhaven')]);
  await pg()`update teams set keep_content = false where name = ${workspace.actor.team}`;
  expect(outcomes(await draft())).toEqual({
    needed: 'passes',
    'should-load-1': 'passes',
    'should-not-load-1': 'passes',
  });
  expect(drafting()[0]).not.toContain('Quillhaven');
});

it('measures a skill only by a benchmark that has it alone', async () => {
  const { actor } = workspace;
  const prompts = [says('needed', 'brief')];
  writeFileSync(join(workspace.folder, 'other.md'), '# other');
  workspace.write({ skills: [...SKILLS, { path: 'other.md' }], baselines: ['no_skills'], prompts });
  await workspace.run();
  const version = await findSkillVersion(actor, { name: 'guide' });
  expect((await getSkillGains(actor, version)).gains).toEqual([]);
  expect(await benchmarksOfSkill(actor, version)).toEqual([{ path: 'benchmark.yaml', can_measure: false }]);
  await expect(estimateMeasurement(actor, { benchmark: 'benchmark.yaml' })).rejects.toThrow('a single skill');

  workspace.write({ skills: SKILLS, baselines: ['no_skills'], prompts });
  await workspace.run();
  expect((await getSkillGains(actor, version)).gains).toMatchObject([{ drafted: false, points: { delta: 100 } }]);
});

describeSandbox('tasks with files', () => {
  it('are checked in the sandbox, with a verifier that the agent cannot see, and leave one file', async () => {
    const files = [{ path: 'data/SKILL.md', content: 'in' }];
    const check = {
      type: 'command',
      run: './check.sh',
      files: [{ path: 'check.sh', content: '#!/bin/sh\ngrep -qx data out\n' }],
    };
    const outside = join(workspace.folder, 'escaped');
    const tasks = [
      { id: 'listing', text: 'Task $ names=$(ls); echo $names > out', files, asserts: [check] },
      { id: 'already', text: 'Task', files, asserts: [{ type: 'file_exists', path: 'data/SKILL.md' }] },
      { id: 'outside', text: 'Task out', setup: `touch ${outside}`, asserts: [check] },
    ];
    answerWith({ tasks, requests: REQUESTS });
    const done = await draft();
    expect(done.tests.slice(0, 3)).toMatchObject([
      { outcome: 'passes' },
      { outcome: 'dropped', note: 'It passes when the agent does nothing.' },
      { outcome: 'dropped', note: expect.stringContaining('"setup" failed') },
    ]);
    expect([existsSync(outside), readdirSync(inSkill())]).toEqual([false, ['SKILL.md', 'benchmark.yaml']]);
  });
});
