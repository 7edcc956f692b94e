import { expect, it } from 'vitest';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { listedSkills } from '@/core/skills/listing';
import { isNeverLoaded } from '@/core/skills/usage';
import { pg } from '@/db/client';
import { listCaptures } from '@/services/captures/list-captures';
import { setKeepContent } from '@/services/teams/set-keep-content';
import { callsTool, chatRecord } from '@/testing/chat-records';
import { useTestDatabase } from '@/testing/database';
import { skillConversation } from '@/testing/skill-traffic';
import { details, storedIds, teamActor } from '@/testing/stored-captures';
import { getSkillUsage } from './get-usage';

useTestDatabase();
const prompts = async ({ team }) =>
  (await pg()`select prompt from skill_loads where team = ${team} order by timestamp`).map(({ prompt }) => prompt);

it('follows a load to the end of its turn, and prices the listing of a skill that is never loaded', async () => {
  const actor = teamActor();
  const records = [...skillConversation(1), ...skillConversation(2, 'HTTP 500 broken'), ...skillConversation(3)];
  const ids = await storedIds(actor, records);
  await storedIds(actor, records);
  const [{ cost_usd }] = await details(ids.slice(0, 1));
  const [orders, weather] = await getSkillUsage(actor);

  expect(orders.loaded).toMatchObject({
    loads: 3,
    examined: 3,
    failed: 1,
    failing_captures: [ids[5]],
    tokens_per_load: 330,
  });
  expect(orders.loaded.cost_per_load_usd).toBeCloseTo(3 * cost_usd, 12);
  expect(weather).toMatchObject({ name: 'weather', loaded: null, listed: { calls: 12, share: 1 } });
  expect(weather.listed.cost_usd).toBeCloseTo((weather.listed.tokens * 0.25) / 1e6, 12);
  expect([orders, weather].map(isNeverLoaded)).toEqual([false, true]);

  expect((await listCaptures(actor, { skill: 'orders' })).items.map(({ id }) => id)).toEqual([ids[8], ids[4], ids[0]]);
  expect((await listCaptures(actor, { q: `${ids[1]} ${ids[5]}` })).items).toHaveLength(2);
  expect(await prompts(actor)).toEqual(['Where is order 1?', 'Where is order 2?', 'Where is order 3?']);
  expect(await getSkillUsage(teamActor())).toEqual([]);
});

it("counts each agent's way of loading once, and no trial or further file", async () => {
  const actor = teamActor();
  await setKeepContent(LOCAL_ACTOR, actor.team, false);
  await storedIds(actor, [
    chatRecord({ reply: callsTool('a', 'Skill', { skill: 'plugin:pdf' }), skills: [{ name: 'plugin:pdf' }] }),
    chatRecord({ reply: callsTool('b', 'activate_skill', { name: 'pdf' }), replyModel: 'unknown-model' }),
    chatRecord({ skills: [{ name: 'pdf', version: 2 }] }),
    chatRecord({ reply: callsTool('c', 'read_skill', { name: 'pdf', file: 'forms.md' }) }),
    chatRecord({ skills: [{ name: 'pdf' }], run: 'nightly' }),
  ]);
  expect(await getSkillUsage(actor)).toMatchObject([{ name: 'pdf', loaded: { loads: 3, failed: 0 }, listed: null }]);
  expect(await prompts(actor)).toEqual([null, null, null]);
});

it('scales a sample up to all the calls', async () => {
  const actor = teamActor();
  await storedIds(actor, Array.from({ length: 75 }, (_, number) => skillConversation(number)).flat());
  expect(await getSkillUsage(actor, { name: 'weather' })).toMatchObject([{ listed: { calls: 300, share: 1 } }]);
});

it.each([
  '<system-reminder>\nThe following skills are available for use with the Skill tool:\n\n- kit:pdf: Reads: PDFs.\n- sql\n</system-reminder>\n- no: x',
  'The following skills are available:\n\n- pdf: Reads PDFs.\n- sql: Queries.',
  '<available_skills>\n<skill>\n<name>\npdf\n</name></skill><skill><name>sql</name></skill></available_skills>',
  '<skills_instructions>\n### Available skills\n- pdf: Reads. (file: a)\n- sql: Queries.\n### How to use skills\n- Discovery: x\n</skills_instructions>',
])('reads listing %#', (text) => {
  const request = { messages: [{ role: 'system', parts: [{ type: 'text', text }] }], tools: [] };
  expect([...listedSkills(request).keys()]).toEqual(['pdf', 'sql']);
});
