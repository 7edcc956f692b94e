import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { jsonLines, readText } from '@/core/importers/fixtures/read-text';
import { captureLine, claude, codex, gemini } from '@/core/importers/fixtures/samples';
import { pg } from '@/db/client';
import { authenticateKey } from '@/services/access/authenticate-key';
import { createKey } from '@/services/access/keys';
import { correctProjects } from '@/services/captures/analysis/correct-projects';
import { exportCaptures } from '@/services/captures/export-captures';
import { storeCaptures } from '@/services/captures/store-captures';
import { changeRoles } from '@/services/people/change-roles';
import { removePerson } from '@/services/people/remove-person';
import { useTestDatabase } from '@/testing/database';
import { importPaths, upload } from '@/testing/imports';
import { signedInPerson } from '@/testing/people';
import { teamActor } from '@/testing/stored-captures';
import { tempFolder } from '@/testing/temp-folder';

useTestDatabase();

async function labels({ team }, column) {
  const distinct = async (table) =>
    (await pg()`select distinct ${pg()(column)} from ${pg()(table)} where team = ${team} order by 1`.values()).flat();
  const found = await distinct('captures');
  if (column !== 'session') expect(await distinct('cost_rollups')).toEqual(found);
  return found;
}

const claudeLog = (cwd, ...more) =>
  jsonLines([
    claude.user('Fix it', { cwd }),
    claude.reply('m1', claude.toolUse('t1', 'Read', { file_path: `${cwd}/a.ts` }), 5, { cwd }),
    ...more,
  ]);

it('labels what is stored without a person or a chosen project, once, and exports that', async () => {
  const actor = teamActor();
  const folder = tempFolder({ 'a.jsonl': claudeLog('/home/dev/shop'), 'b.jsonl': jsonLines([captureLine(1)]) });
  await importPaths(actor, [folder]);
  expect(await importPaths(actor, [folder], { user: 'ann', project: 'web' })).toMatchObject({
    imported: 0,
    duplicates: 2,
  });
  await importPaths(actor, [folder], { user: 'bob', project: 'other' });
  expect([await labels(actor, 'user'), await labels(actor, 'project')]).toEqual([['ann'], ['web']]);

  const exported = [];
  for await (const record of exportCaptures(actor)) exported.push(record);
  expect(exported).toMatchObject(Array(2).fill({ user: 'ann', project: 'web' }));
  expect((await upload(actor, jsonLines(exported))).report).toMatchObject({ imported: 0, duplicates: 2 });

  const grown = await upload(actor, claudeLog('/home/dev/shop', claude.result('t1', 'let a')));
  expect([grown.report.imported, await labels(actor, 'user')]).toEqual([1, ['ann']]);
});

it('labels by a sign-in and by a personal key, which ends with the rights of its person', async () => {
  const person = await signedInPerson({ roles: { desk: 'member', hall: 'member' } });
  const user = person.actor.handle;
  const keyFor = (team, role = 'ingest') => createKey(LOCAL_ACTOR, { team, role, user });
  const [desk, hall] = [await keyFor('desk'), await keyFor('hall')];
  await upload(person.actor, jsonLines([captureLine(1)]), { team: 'desk' });
  const claims = [captureLine(1), captureLine(2, { user: '-other' }), captureLine(3, { run: 'nightly' })];
  await upload(await authenticateKey(hall.key), jsonLines(claims));
  await upload(await authenticateKey(hall.key), jsonLines([captureLine(4)]), { user: '-other' });
  expect(await labels({ team: 'desk' }, 'user')).toEqual([user]);
  expect(await labels({ team: 'hall' }, 'user')).toEqual([user]);

  await expect(keyFor('elsewhere')).rejects.toMatchObject({ code: 'invalid' });
  await expect(keyFor('desk', 'admin')).rejects.toMatchObject({ code: 'invalid' });
  await changeRoles(LOCAL_ACTOR, person, { teams: [{ team: 'hall', role: 'viewer' }] });
  await expect(authenticateKey(hall.key)).rejects.toMatchObject({ code: 'unauthenticated' });
  expect((await authenticateKey(desk.key)).person).toBe(user);
  await removePerson(LOCAL_ACTOR, person);
  await expect(authenticateKey(desk.key)).rejects.toMatchObject({ code: 'unauthenticated' });
});

it("lets a personal key bring its own captures up to date, and replace nobody else's", async () => {
  const team = teamActor();
  const [ann, bob] = ['ann', 'bob'].map((person) => ({ ...team, kind: 'key', person }));
  const grown = claudeLog('/home/dev/shop', claude.result('t1', 'let a'));
  await upload(ann, claudeLog('/home/dev/shop'));
  const relayed = {
    origin: 'gateway',
    request: { url: 'https://api.anthropic.com/v1/messages', body: { model: 'claude-sonnet-4-5', messages: [] } },
    response: { status: 200, body: { id: 'm1', type: 'message', content: [], usage: { input_tokens: 1 } } },
  };
  expect((await upload(bob, grown)).report).toMatchObject({ imported: 0, duplicates: 1 });
  expect(await storeCaptures(bob, [relayed])).toMatchObject([{ status: 'duplicate' }]);
  expect(await labels(team, 'user')).toEqual(['ann']);
  expect((await upload(ann, grown)).report.imported).toBe(1);
  await storeCaptures(ann, [relayed]);
  expect(await labels(team, 'origin')).toEqual(['gateway']);
});

it("names a project after the git folder on this machine, but never looks for an upload's", async () => {
  const checkout = tempFolder({ 'api/a.ts': '' });
  execFileSync('git', ['init', '-q', checkout]);
  execFileSync('git', ['-C', checkout, 'remote', 'add', 'origin', 'git@example.com:team/shop.git']);
  const log = claudeLog(join(checkout, 'api'));
  const [local, remote] = [teamActor(), teamActor()];
  await importPaths(local, [tempFolder({ 'a.jsonl': log })]);
  await upload(remote, log);
  expect([await labels(local, 'project'), await labels(remote, 'project')]).toEqual([['shop'], ['api']]);
});

it('puts right the projects that were named after folders, and leaves those that were chosen', async () => {
  const moved = [
    claude.user('More'),
    claude.reply('m2', claude.text('Done.'), 5, { timestamp: '2026-03-02T00:00:00Z' }),
  ];
  const { records } = readText(claudeLog('/home/dev/shop/.worktrees/3', ...moved));
  async function corrected(...projects) {
    const actor = teamActor();
    await storeCaptures(
      actor,
      records.map(({ checkout: _, ...record }, at) => ({ ...record, project: projects[at] })),
    );
    await correctProjects(actor.team, ['claude-1']);
    return labels(actor, 'project');
  }
  expect(await corrected('3', 'api')).toEqual(['shop']);
  expect(await corrected('web', 'web')).toEqual(['web']);
});

it('puts the sub-agents in files of their own into the session that the person started', async () => {
  const thread = (id, parent_thread_id) =>
    jsonLines([
      codex.meta(id, { source: { subagent: { thread_spawn: { parent_thread_id } } } }),
      codex.says('assistant', id),
      codex.counts([100, 5], [100, 5]),
    ]);
  const actor = teamActor();
  const files = {
    'rollout-1.jsonl': thread('child', 'root'),
    'rollout-2.jsonl': thread('grandchild', 'child'),
    'chats/root/a.jsonl': jsonLines([{ ...gemini.header, kind: 'subagent' }, gemini.reply('g1')]),
  };
  expect((await importPaths(actor, [tempFolder(files)])).imported).toBe(3);
  expect(await labels(actor, 'session')).toEqual(['root']);
});
