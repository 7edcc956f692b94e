import { join } from 'node:path';
import { expect, test } from 'vitest';
import { type Actor, LOCAL_ACTOR } from '@/core/access/actor';
import { pg } from '@/db/client';
import { chatRecord } from '@/testing/chat-records';
import { useTestDatabase } from '@/testing/database';
import { importPaths } from '@/testing/imports';
import { teamActor } from '@/testing/stored-captures';
import { tempFolder } from '@/testing/temp-folder';
import { createKey } from './access/keys';
import { listAudit } from './audit/list-audit';
import { removeBudget, setBudget } from './budgets/budgets';
import { listCaptures } from './captures/list-captures';
import { storeCaptures } from './captures/store-captures';
import { getCosts } from './costs/get-costs';
import { setRetention } from './erasure/retention';
import { listBenchmarks } from './history/list-benchmarks';
import { invite } from './people/invitations';
import { listRuns } from './runs/list-runs';
import { queueRun } from './runs/queue-run';
import { addSkills } from './skills/add-skills';
import { listSkills } from './skills/list-skills';
import { findOrCreateTeam } from './teams/ensure-team';
import { listTeams } from './teams/list-teams';
import { setKeepContent } from './teams/set-keep-content';

useTestDatabase();

const teamsLike = async (name: string) =>
  (await listTeams(LOCAL_ACTOR)).map((team) => team.name).filter((team) => team.toLowerCase() === name);
const teamsSeen = async (actor: Actor, team: string) =>
  (await listCaptures(actor, { team })).items.map((capture) => capture.team);

test('a team is the same in any letter case, by every way in', async () => {
  const root = tempFolder({
    'own/SKILL.md': '---\nname: orders\ndescription: Finds orders.\n---\nLook.\n',
    'own/b.yaml': JSON.stringify({ model: 'gpt-5-mini', skills: [{ path: 'SKILL.md' }], prompts: [{ text: 'Hi' }] }),
    'skillgauge.yaml': 'teams: { ÉQUIPE: { paths: [own] } }',
    'log.jsonl': JSON.stringify(chatRecord({ id: 'imported' })),
  });
  await createKey(LOCAL_ACTOR, { team: 'Équipe' });
  process.env.SKILLGAUGE_WORKSPACE = root;
  const [team, member] = ['équipe', teamActor('admin', 'Équipe')];

  for (const actor of [LOCAL_ACTOR, member]) {
    await storeCaptures(actor, [chatRecord({ id: actor.name, team })]);
    expect((await importPaths(actor, [join(root, 'log.jsonl')], { team })).rejected).toEqual([]);
    const written = [
      await createKey(actor, { team }),
      await setBudget(actor, { team, monthly_usd: 5 }),
      await removeBudget(actor, team),
      await setRetention(actor, { team, days: 30 }),
      await queueRun(actor, { benchmark: 'own/b.yaml', team }),
      ...(await invite(actor, { email: 'a@example.com', teams: [{ team, role: 'viewer' }] })).teams,
      ...(await addSkills(actor, [join(root, 'own')], { team })).skills,
      ...(await listBenchmarks(actor)),
    ];
    expect(written.map((one) => one.team)).toEqual(Array(8).fill('Équipe'));
    expect((await setKeepContent(actor, team, true)).name).toBe('Équipe');
    const [runs, audit] = [await listRuns(actor, { team }), await listAudit(actor, { team })];
    for (const found of [runs.items, audit.items, await listSkills(actor, { team })]) expect(found).not.toEqual([]);
  }
  expect(await teamsSeen(member, team)).toEqual(Array(3).fill('Équipe'));
  expect((await getCosts(member, { team })).total.captures).toBe(3);
  expect(await teamsLike(team)).toEqual(['Équipe']);
});

test('spellings that arrive together make one team, and `default` has its own from the start', async () => {
  const made = await Promise.all(['ops', 'Ops', 'OPS', 'oPs'].map((name) => findOrCreateTeam(name)));
  expect([...new Set(made)]).toEqual(await teamsLike('ops'));
  expect(await teamsLike('ops')).toHaveLength(1);
  expect((await createKey(LOCAL_ACTOR, { team: 'Default' })).team).toBe('default');
});

test('stored teams that differ only in case stay apart', async () => {
  await pg()`insert into teams (name, created_at) values ('shop', now() - interval '1 day'), ('Shop', now())`;
  await storeCaptures(
    LOCAL_ACTOR,
    ['shop', 'Shop', 'SHOP'].map((team) => chatRecord({ id: team, team })),
  );
  expect([await teamsSeen(LOCAL_ACTOR, 'shop'), await teamsSeen(LOCAL_ACTOR, 'Shop')]).toEqual([
    ['shop', 'shop'],
    ['Shop'],
  ]);

  const younger = teamActor('admin', 'Shop');
  expect([await teamsSeen(younger, 'shop'), await teamsSeen(younger, 'SHOP')]).toEqual([[], ['Shop']]);
  await expect(createKey(younger, { team: 'shop' })).rejects.toMatchObject({ code: 'forbidden' });
  expect(await storeCaptures(younger, [chatRecord({ team: 'shop' })])).toMatchObject([{ status: 'rejected' }]);
  await expect(createKey(LOCAL_ACTOR, { team: 'SHOP' })).rejects.toThrow('could be "shop" or "Shop"');
});
