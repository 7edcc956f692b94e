import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { pg } from '@/db/client';
import { rereadSome } from '@/services/captures/analysis/refresh-sessions';
import { removeCaptures, removeContents } from '@/services/captures/store/remove-captures';
import { getCosts } from '@/services/costs/get-costs';
import { setKeepContent } from '@/services/teams/set-keep-content';
import { assistant, callsTool, chatRecord, toolResult, user } from '@/testing/chat-records';
import { useTestDatabase } from '@/testing/database';
import { skillText } from '@/testing/git-repository';
import { upload } from '@/testing/imports';
import { skillConversation } from '@/testing/skill-traffic';
import { storedIds, teamActor } from '@/testing/stored-captures';
import { tempFolder } from '@/testing/temp-folder';
import { addSkills } from './add-skills';
import { diffSkillVersions } from './diff-versions';
import { getSkill } from './get-skill';
import { getSkillUsage } from './get-usage';
import { findSkillVersion } from './get-version';
import { getVersionUse } from './get-version-use';
import { listSkills } from './list-skills';
import { recoverSkills, sweepSeenSkills } from './recover-skills';
import { restoreVersion } from './restore-version';

useTestDatabase();

const loading = (number, text, result) => skillConversation(number, result, text);

async function versionsOf(actor, name = 'orders') {
  await recoverSkills(actor);
  const { versions } = await getSkill(actor, name);
  const use = (await getVersionUse(actor, { name })).versions;
  return versions.map(({ version, seen_in_traffic }) => {
    const loads = use.find((each) => each.version === version)?.loads ?? 0;
    return `v${version} ${seen_in_traffic ? 'seen' : 'folder'} ${loads}`;
  });
}

async function addFolder(actor, body) {
  const folder = tempFolder({ 'orders/SKILL.md': skillText('orders', body), 'orders/fields.md': 'id' });
  await addSkills(LOCAL_ACTOR, [folder], { team: actor.team });
  return join(folder, 'orders/SKILL.md');
}

/** A conversation through the gateway, with these calls and their results. */
function conversation(steps) {
  const turns = steps.map(([name, input, result], at) => [
    callsTool(`c${at}`, name, input),
    toolResult(`c${at}`, result),
  ]);
  return [...turns, [assistant('Done.')]].map(([reply], at) =>
    chatRecord({
      history: [user('Total it'), ...turns.slice(0, at).flat()],
      reply,
      timestamp: new Date(Date.UTC(2026, 0, 1, 0, 0, at)).toISOString(),
    }),
  );
}

const READ = ['exec_command', { cmd: 'cat .agents/skills/tally/SKILL.md' }, skillText('tally')];
const EDIT = [
  'apply_patch',
  { input: '*** Begin Patch\n*** Update File: .agents/skills/tally/SKILL.md\n*** End Patch' },
  'Done',
];

it.each([
  ['a read', 1, [READ]],
  ['a failed call', 0, [['Skill', { skill: 'tally' }, '<tool_use_error>Unknown skill: tally</tool_use_error>']]],
  ['a declined call', 0, [['Skill', { skill: 'tally' }, "The user doesn't want to proceed with this tool use."]]],
  ['a read before an edit', 0, [READ, ['exec_command', { cmd: 'ls' }, 'a'], EDIT, READ]],
])('counts %s through the gateway as %i loads, in either order of arrival', async (_, loads, steps) => {
  for (const records of [conversation(steps), conversation(steps).reverse()]) {
    const actor = teamActor();
    for (const record of records) await storedIds(actor, [record]);
    await recoverSkills(actor);
    expect((await getSkillUsage(actor)).map(({ loaded }) => loaded.loads)).toEqual(loads ? [loads] : []);
    expect((await getCosts(actor, { group_by: 'skill' })).rows.map(({ skill }) => skill)).toEqual([
      loads ? 'tally' : null,
    ]);
    expect(await listSkills(actor)).toHaveLength(loads);
  }
});

it("numbers versions by their first loads, and puts each load's cost and failures under its own", async () => {
  const actor = teamActor();
  await storedIds(actor, [...loading(3, 'New.'), ...loading(1, 'Old.', 'HTTP 500 broken'), ...loading(2, 'Old.\r\n')]);
  expect(await versionsOf(actor)).toEqual(['v2 seen 1', 'v1 seen 2']);
  const { versions, causes } = await getVersionUse(actor, { name: 'orders' });
  expect(versions.map(({ failing }) => failing.value)).toEqual([0, 0.5]);
  expect(Object.values(causes)).toMatchObject([{ tool: 'http_request' }]);
  expect(await listSkills(actor)).toMatchObject([{ version: 2, seen_in_traffic: true, path: null }]);
  expect(await listSkills(teamActor())).toEqual([]);
});

it('counts a known text for its version, and leaves the skill on disk as it is', async () => {
  const actor = teamActor();
  const path = await addFolder(actor, 'On disk.');
  await storedIds(actor, [...loading(1, 'On disk.'), ...loading(2, 'Elsewhere.')]);
  expect(await versionsOf(actor)).toEqual(['v2 seen 1', 'v1 folder 1']);
  expect(await listSkills(actor)).toMatchObject([{ version: 1, seen_in_traffic: false }]);
  const { files } = await diffSkillVersions(actor, { name: 'orders', from: 1, to: 2 });
  expect(files).toMatchObject([{ path: 'SKILL.md', added: 1, removed: 1 }]);
  await expect(restoreVersion(actor, { name: 'orders', version: 2 })).rejects.toThrow(/only seen in traffic/);
  expect(readFileSync(path, 'utf8')).toBe(skillText('orders', 'On disk.'));
});

it('gives a folder the number and the loads of the version with its text', async () => {
  const actor = teamActor();
  await storedIds(actor, [...loading(1, 'First.'), ...loading(2, 'Second.')]);
  await recoverSkills(actor);
  await addFolder(actor, 'First.');
  expect(await versionsOf(actor)).toEqual(['v2 seen 1', 'v1 folder 1']);
});

it('keeps one version of a logged skill whose arguments are in the call before its text', async () => {
  const actor = teamActor();
  const log = ['order 7', 'the late parcel'].flatMap((args, session) => {
    const reply = (at, content) => ({
      type: 'assistant',
      message: {
        id: `m${session}${at}`,
        role: 'assistant',
        model: 'claude-sonnet-4-5',
        content,
        usage: { input_tokens: 9 + at, output_tokens: 1 },
      },
    });
    const says = (content) => ({ type: 'user', message: { role: 'user', content } });
    return [
      says('Look it up'),
      reply(0, [{ type: 'tool_use', id: `t${session}`, name: 'Skill', input: { skill: 'shop:orders', args } }]),
      says([{ type: 'tool_result', tool_use_id: `t${session}`, content: 'Launching skill: shop:orders' }]),
      {
        ...says([
          { type: 'text', text: `Base directory for this skill: /u${session}/orders\n\nFind ${args} at once.` },
        ]),
        isMeta: true,
      },
      reply(1, [{ type: 'text', text: 'Found.' }]),
    ].map((line, at) => ({
      ...line,
      sessionId: `s${session}`,
      uuid: `u${session}${at}`,
      timestamp: new Date(Date.UTC(2026, 0, 1, session, at)),
    }));
  });
  await upload(actor, log.map((line) => JSON.stringify(line)).join('\n'));
  expect(await versionsOf(actor)).toEqual(['v1 seen 2']);
  expect((await findSkillVersion(actor, { name: 'orders' })).text).toBe('Find $ARGUMENTS at once.\n');
});

it('recovers a text from captures that an earlier version stored', async () => {
  const actor = teamActor();
  const ids = await storedIds(actor, loading(1, 'Old.'));
  await pg()`delete from skill_events where capture_id = any(${ids}::uuid[])`;
  await pg()`update skill_loads set text_capture_id = null, unmatched = false where team = ${actor.team}`;
  await pg()`insert into stale_sessions (team, session, reread) select team, session, true from sessions where team = ${actor.team}`;
  while (await rereadSome(actor));
  expect(await versionsOf(actor)).toEqual(['v1 seen 1']);
});

it('keeps a text only while a capture has it, and none for a usage-only team', async () => {
  const [actor, usageOnly] = [teamActor(), teamActor()];
  const stored = [];
  for (const [at, text] of ['Secret one.', 'Secret two.', 'Secret two.'].entries())
    stored.push(await storedIds(actor, loading(at, text)));
  await recoverSkills(actor);
  await pg().begin((tx) => removeContents(tx, [...stored[0], ...stored[1]]));
  await sweepSeenSkills(actor.team);
  expect(await versionsOf(actor)).toEqual(['v2 seen 2']);
  await pg().begin((tx) => removeCaptures(tx, stored[2]));
  await sweepSeenSkills(actor.team);
  expect(await listSkills(actor)).toEqual([]);

  await setKeepContent(LOCAL_ACTOR, usageOnly.team, false);
  await storedIds(usageOnly, loading(1, 'Secret three.'));
  await recoverSkills(usageOnly);
  expect(await getSkillUsage(usageOnly)).toMatchObject([{ loaded: { loads: 1 } }]);
  expect(await pg()`select from skill_files where position('Secret' in content) > 0`).toHaveLength(0);
});
