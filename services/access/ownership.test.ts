import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { loadSettings } from '@/adapters/files/workspace';
import { type Actor, LOCAL_ACTOR } from '@/core/access/actor';
import { snapshotOf } from '@/core/skills/snapshot';
import { addPrompt, offerPrompt, previewPrompt } from '@/services/benchmarks/from-captures/add-to-benchmark';
import { listCaptures } from '@/services/captures/list-captures';
import { storeCaptures } from '@/services/captures/store-captures';
import { listBenchmarks } from '@/services/history/list-benchmarks';
import { queueLoop } from '@/services/loops/queue-loop';
import { libraryScope } from '@/services/routing/library-scope';
import { queueCheck } from '@/services/routing/queue-check';
import { runBenchmark } from '@/services/running/run-benchmark';
import { listRuns } from '@/services/runs/list-runs';
import { queuePairAgain, queueResume } from '@/services/runs/queue-again';
import { queueRun } from '@/services/runs/queue-run';
import { syncFileSchedules } from '@/services/schedules/fire-schedules';
import { addSkills } from '@/services/skills/add-skills';
import { listSkills } from '@/services/skills/list-skills';
import { recordSkillVersion } from '@/services/skills/record-version';
import { restoreVersion } from '@/services/skills/restore-version';
import { syncWorkspace } from '@/services/skills/sync-workspace';
import { teamOfSkill } from '@/services/skills/team-of-skill';
import { checkWorkspace } from '@/services/system/doctor/workspace-checks';
import { assistant, callsTool, chatRecord, toolResult, user } from '@/testing/chat-records';
import { forgetWorkspace, useTestDatabase } from '@/testing/database';
import { type MockProvider, startMockProvider } from '@/testing/mock-provider';
import { teamActor } from '@/testing/stored-captures';
import { tempFolder } from '@/testing/temp-folder';

useTestDatabase();
let provider: MockProvider;
beforeAll(async () => {
  provider = await startMockProvider();
});
afterAll(() => provider.close());
beforeEach(forgetWorkspace);

const FILE = 'shop/benchmark.yaml';
const benchmarkOf = (path: string, more = {}) =>
  JSON.stringify({
    model: 'mock/small',
    skills: [{ path }],
    prompts: [{ text: 'A private question', asserts: [{ type: 'response_contains', value: 'fine' }] }],
    ...more,
  });

/** Two teams, and a folder `shop` with a skill and its benchmark. */
function open(files: Record<string, string> = {}) {
  const [ours, theirs] = [teamActor(), teamActor()];
  const name = `guide-${ours.team}`.toLowerCase();
  const text = (body: string, more = '') => `---\nname: ${name}\ndescription: How to answer.\n${more}---\n${body}\n`;
  const root = tempFolder({ 'shop/SKILL.md': text('One.'), [FILE]: benchmarkOf('SKILL.md'), ...files });
  process.env.SKILLGAUGE_WORKSPACE = root;
  const write = (path: string, content: string) => writeFileSync(join(root, path), content);
  const declare = (teams: object) =>
    write('skillgauge.yaml', JSON.stringify({ providers: { mock: { base_url: provider.url } }, teams }));
  declare({});
  const run = (actor: Actor, path = FILE) => runBenchmark(actor, { file: join(root, path) });
  const giveToUs = () => declare({ [ours.team]: { paths: ['./shop/'] } });
  return {
    ours,
    theirs,
    name,
    text,
    root,
    write,
    declare,
    giveToUs,
    run,
    read: (path: string) => readFileSync(join(root, path), 'utf8'),
  };
}

async function captureOf(actor: Actor, asked = 'A new question') {
  await storeCaptures(actor, [chatRecord({ history: [user(asked)] })]);
  return (await listCaptures(actor, { limit: 1 })).items[0]?.id as string;
}

describe('a folder that a team owns', () => {
  test('is as absent to another team as one that is not there, by any path', async () => {
    const { ours, theirs, giveToUs, root } = open();
    giveToUs();
    symlinkSync('shop', join(root, 'alias'));
    expect(await listBenchmarks(theirs)).toEqual([]);
    expect(await listBenchmarks(ours)).toMatchObject([{ team: ours.team, path: FILE }]);
    for (const path of [FILE, 'shop/none.yaml', 'shop/SKILL.md', 'alias/benchmark.yaml', `x/../${FILE}`]) {
      const absent = { code: 'not_found', message: `There is no file "${path}" in the workspace.` };
      await expect(queueRun(theirs, { benchmark: path })).rejects.toMatchObject(absent);
      await expect(queueLoop(theirs, { benchmark: path })).rejects.toMatchObject(absent);
      await expect(queueCheck(theirs, { path })).rejects.toMatchObject(absent);
    }
  });

  test('takes the runs, skills and schedules that name no team', async () => {
    const { ours, theirs, giveToUs, run, root, write, name } = open({ 'outer.yaml': benchmarkOf('shop') });
    giveToUs();
    await syncWorkspace(LOCAL_ACTOR);
    expect(await listSkills(LOCAL_ACTOR, { name })).toMatchObject([{ team: ours.team }]);
    expect((await addSkills(LOCAL_ACTOR, [join(root, 'shop')])).skills).toMatchObject([{ team: ours.team }]);
    expect((await addSkills(LOCAL_ACTOR, [join(root, 'shop')], { team: theirs.team })).skills).toEqual([]);
    for (const path of [FILE, 'outer.yaml']) expect((await run(LOCAL_ACTOR, path)).team).toBe(ours.team);
    const inBoth = { ...theirs, roles: { ...theirs.roles, ...ours.roles } };
    expect((await queueRun(inBoth, { benchmark: FILE })).team).toBe(ours.team);
    await expect(queueRun(inBoth, { benchmark: FILE, team: theirs.team })).rejects.toThrow(
      `to the team "${ours.team}"`,
    );

    write('shop/nightly.yaml', benchmarkOf('SKILL.md', { schedule: '0 3 * * *' }));
    await syncFileSchedules(LOCAL_ACTOR);
    const scheduled = (await listBenchmarks(LOCAL_ACTOR)).filter(({ schedule }) => schedule);
    expect(scheduled).toMatchObject([{ team: ours.team, path: 'shop/nightly.yaml' }]);
  });

  test('cannot be read through a benchmark or a skill that lies around it', async () => {
    const { theirs, giveToUs, run } = open({
      'outer.yaml': benchmarkOf('shop'),
      'SKILL.md': 'Everything.',
      'whole.yaml': benchmarkOf('SKILL.md'),
    });
    giveToUs();
    for (const path of ['outer.yaml', 'whole.yaml']) await expect(run(theirs, path)).rejects.toThrow('to another team');
  });

  test('closes to a team that used it before', async () => {
    const { ours, theirs, giveToUs, run, write, text, name, read } = open();
    const { id } = await run(theirs);
    giveToUs();
    write('shop/SKILL.md', text('Two.'));
    await syncWorkspace(LOCAL_ACTOR);
    expect(await listSkills(theirs)).toMatchObject([{ version: 1 }]);
    expect(await listBenchmarks(theirs)).toMatchObject([{ file: null }]);
    expect((await libraryScope(theirs, theirs.team)).probes).toEqual([]);
    await expect(queuePairAgain(theirs, { baseline: id, candidate: id }, {})).rejects.toThrow('to another team');
    await expect(queueResume(theirs, id)).rejects.toThrow('to another team');
    expect(await restoreVersion(theirs, { name, version: 1 })).toMatchObject({ written_path: null });
    expect(read('shop/SKILL.md')).toContain('Two.');
    expect(await teamOfSkill(LOCAL_ACTOR, name)).toBe(ours.team);

    const capture = await captureOf(theirs);
    expect((await offerPrompt(theirs, capture)).paths).toEqual([]);
    for (const path of [FILE, 'shop/new.yaml'])
      await expect(previewPrompt(theirs, capture, { path })).rejects.toThrow('to another team');
  });

  test('is known by a path with backslashes too', async () => {
    const { theirs, giveToUs, run } = open({ 'outer.yaml': benchmarkOf('shop\\SKILL.md') });
    const { id } = await run(theirs, 'outer.yaml');
    giveToUs();
    await expect(queuePairAgain(theirs, { baseline: id, candidate: id }, {})).rejects.toThrow('to another team');
  });

  test('does not fall to everyone when its path is mistyped', async () => {
    const { ours, theirs, declare, name, run } = open({ 'mine/b.yaml': benchmarkOf('', { skills: [] }) });
    declare({ [ours.team]: { paths: ['shpo'] }, [theirs.team]: { paths: ['mine'] } });
    const cause = /skillgauge.yaml:1: teams.*paths\[0\]: there is no "shpo"/;
    await expect(run(LOCAL_ACTOR)).rejects.toThrow(cause);
    await expect(queueRun(theirs, { benchmark: FILE })).rejects.toThrow(/^skillgauge.yaml gives a team a path that/);
    expect((await syncWorkspace(LOCAL_ACTOR)).notices).toEqual([expect.stringMatching(cause)]);
    expect(await listSkills(LOCAL_ACTOR, { name })).toEqual([]);
    expect((await checkWorkspace())[0]).toMatchObject({ status: 'fail', detail: expect.stringMatching(cause) });
    expect((await run(theirs, 'mine/b.yaml')).status).toBe('complete');
  });

  test.each([
    [{ a: { paths: ['../up'] } }, 'inside it'],
    [{ a: { paths: ['/etc'] } }, 'inside it'],
    [{ a: { paths: ['skills/*'] } }, 'name the folder'],
    [{ a: { paths: ['shop'] }, b: { paths: ['.\\shop\\'] } }, 'belongs to "a" already'],
  ])('is not declared by %j', (teams, cause) => {
    open().declare(teams);
    expect(loadSettings).toThrow(new RegExp(`skillgauge.yaml:1: .*${cause}`));
  });
});

describe('a file that no team owns', () => {
  async function withTwoVersions() {
    const place = open();
    await place.run(place.ours);
    place.write('shop/SKILL.md', place.text('Two.'));
    await syncWorkspace(LOCAL_ACTOR);
    const restore = (actor: Actor, version = 1) =>
      restoreVersion(actor, { name: place.name, version, team: place.ours.team });
    return { ...place, restore };
  }

  test('is run by any team, and rewritten only until another relies on it', async () => {
    const { ours, theirs, restore, read, run, giveToUs } = await withTwoVersions();
    await restore(ours);
    expect(read('shop/SKILL.md')).toContain('One.');

    expect((await run(theirs)).team).toBe(theirs.team);
    const advice = `teams: { "${ours.team}": { paths: ["shop"] } }`;
    await expect(restore(ours, 2)).rejects.toMatchObject({
      code: 'forbidden',
      message: expect.stringContaining(advice),
    });
    await expect(addPrompt(ours, await captureOf(ours), { path: FILE }, '')).rejects.toThrow('Another team relies');
    expect(read('shop/SKILL.md')).toContain('One.');

    await restore({ ...ours, admin: true }, 2);
    giveToUs();
    await restore(ours);
    expect(read('shop/SKILL.md')).toContain('One.');
  });

  test('is relied on by a team whose agents load it', async () => {
    const { ours, theirs, restore, name } = await withTwoVersions();
    const history = [user('Help'), callsTool('1', 'read_skill', { name }), toolResult('1', 'One.')];
    await storeCaptures(theirs, [
      chatRecord({ messages: [...history, assistant('Done')], request: undefined, response: undefined }),
    ]);
    await expect(restore(ours)).rejects.toThrow('Another team relies');
  });

  test('takes nothing that could be run from a version that was only sent', async () => {
    const { ours, restore, text, root, read, write } = await withTwoVersions();
    const send = async (files: Record<string, string>) => {
      const list = Object.entries(files).map(([path, content]) => ({ path, content: Buffer.from(content) }));
      return (await recordSkillVersion(ours, snapshotOf(list), { team: ours.team })).version as number;
    };
    for (const files of [
      { 'SKILL.md': text('Three.'), 'server.js': 'run()' },
      { 'SKILL.md': text('Three.'), 'skillgauge.yaml': 'connectors: {}' },
      { 'SKILL.md': text('Three.', 'hooks: run\n') },
    ] as Record<string, string>[]) {
      await expect(restore({ ...ours, admin: true }, await send(files))).rejects.toThrow('never was on');
    }
    await restore(ours, await send({ 'SKILL.md': text('Three.') }));
    expect(read('shop/SKILL.md')).toContain('Three.');

    write('shop/server.js', 'run()');
    await restore(ours, 1);
    expect(existsSync(join(root, 'shop/server.js'))).toBe(false);
    await restore(ours, await send({ 'SKILL.md': text('Three.'), 'server.js': 'run()' }));
    expect(read('shop/server.js')).toBe('run()');
  });

  test('is written outside the workspace by the command line alone, be it through a link', async () => {
    const { ours, name, text, root } = open();
    const outside = tempFolder({ 'SKILL.md': text('One.') });
    mkdirSync(join(root, 'skills'));
    symlinkSync(outside, join(root, 'skills/linked'));
    for (const body of ['One.', 'Two.']) {
      writeFileSync(join(outside, 'SKILL.md'), text(body));
      await addSkills(ours, [join(root, 'skills/linked')]);
    }
    const wanted = { name, version: 1, team: ours.team };
    await expect(restoreVersion({ ...ours, admin: true }, wanted)).rejects.toThrow('outside the workspace');
    await restoreVersion(LOCAL_ACTOR, wanted);
    expect(readFileSync(join(outside, 'SKILL.md'), 'utf8')).toContain('One.');
  });
});

test("another team's run is no baseline and no cursor", async () => {
  const { ours, theirs, run } = open();
  const [, { id }] = [await run(ours), await run(theirs)];
  expect((await listRuns(ours, { cursor: id })).items).toEqual([]);
  const inBoth = { ...ours, roles: { ...theirs.roles, ...ours.roles } };
  await expect(queueRun(inBoth, { benchmark: FILE, against: id })).rejects.toThrow('belongs to');
});
