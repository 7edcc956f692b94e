import { afterAll, beforeAll, expect, test } from 'vitest';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { listFailureGroups } from '@/services/failures/list-failure-groups';
import { getProposal } from '@/services/proposals/get-proposal';
import { prepareProposal } from '@/services/proposals/prepare-proposal';
import { addSkills } from '@/services/skills/add-skills';
import { assistant, callsTool, chatRecord, toolResult, user } from '@/testing/chat-records';
import { useTestDatabase } from '@/testing/database';
import { type StandIns, startStandIns } from '@/testing/stand-ins/start-stand-ins';
import { storedIds, teamActor } from '@/testing/stored-captures';
import { tempFolder } from '@/testing/temp-folder';
import { proposeFromCaptures } from './propose-from-captures';

useTestDatabase();

const SKILL = '---\nname: tickets\ndescription: Finds tickets.\n---\nFollow references/queues.md.\n';
const QUEUES = 'Search the queue "old".\n';

/** Model-written. The agent reads the reference file before its step, so that a tool turn is sent back too. */
function script({ messages, tools }) {
  const text = JSON.stringify(messages);
  if (tools.includes('propose_edits')) {
    const edits = [{ file: 'references/queues.md', find: 'old', replace: 'current' }];
    return { tool: 'propose_edits', input: { rationale: 'That queue is closed.', edits } };
  }
  if (tools.length === 0)
    return { text: JSON.stringify({ criterion: 1, reason: 'By its queue.', passed: /queue\W+current/.test(text) }) };
  const queue = /Search the queue \W+(\w+)/.exec(text)?.[1];
  if (!queue) return { tool: 'read_skill', input: { name: 'tickets', file: 'references/queues.md' } };
  return { tool: 'find_tickets', input: { queue } };
}

let standIns: StandIns;
beforeAll(async () => {
  standIns = Object.assign(await startStandIns(), { script });
  Object.assign(process.env, standIns.env);
});
afterAll(() => standIns.close());

test.each(['gpt-5.4-mini', 'claude-opus-5-5', 'gemini-3.8-flash', 'bedrock/eu.amazon.nova-2-lite-v1:0'])(
  'a moment that was recorded in one dialect is accepted by %s, and shows a fix of a reference file',
  async (model) => {
    const actor = { ...LOCAL_ACTOR, team: teamActor().team };
    const root = tempFolder({ 'tickets/SKILL.md': SKILL, 'tickets/references/queues.md': QUEUES });
    process.env.SKILLGAUGE_WORKSPACE = root;
    await addSkills(actor, [`${root}/tickets`]);
    const messages = [
      user('Which tickets are open?'),
      callsTool('call_1', 'read_skill', { name: 'tickets' }),
      toolResult('call_1', SKILL),
      callsTool('call_2', 'find_tickets', { queue: 'old', labels: [], limit: 5 }),
      toolResult('call_2', 'Error: that queue has been closed'),
      assistant('I could not find them.'),
    ];
    const timestamp = (at) => `2026-03-01T09:00:0${at}Z`;
    await storedIds(
      actor,
      [1, 3, 5].map((at) =>
        chatRecord({ history: messages.slice(0, at), reply: messages[at], timestamp: timestamp(at) }),
      ),
    );
    const [group] = await listFailureGroups(actor, { team: actor.team });
    const { id } = await proposeFromCaptures(actor, group.id, { model, trials: 1, confirm: false });
    await prepareProposal(actor, id);
    expect(standIns.refusals).toEqual([]);
    expect(await getProposal(actor, id)).toMatchObject({
      reason: null,
      effect: { moments: [{ baseline: { passed: 0 }, candidate: { passed: 1 } }] },
    });
  },
  60_000,
);
