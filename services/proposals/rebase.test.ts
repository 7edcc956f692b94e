import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { createLoop } from '@/services/loops/create-loop';
import { executeLoop } from '@/services/loops/execute-loop';
import { getLoop } from '@/services/loops/get-loop';
import { useTestDatabase } from '@/testing/database';
import { agentThat, greet, openTiny, TINY_SKILL } from '@/testing/tiny-benchmark';
import { edits, useWorkshop } from '@/testing/workshop';
import { approveProposal, rejectProposal } from './decide-proposal';
import { estimateAgain } from './estimate-proposal';
import { getProposal } from './get-proposal';
import { prepareProposal } from './prepare-proposal';
import { propose } from './propose';
import { askAgain, draftOf, editProposal, rebaseProposal, retestProposal } from './revise-proposal';

useTestDatabase();
const workshop = useWorkshop();

const SKILL = `${TINY_SKILL}Use the first name.\nNever joke.\n`;
const fixed = (text: string) => text.replace('English', 'the language asked for');

async function pending(skill = SKILL) {
  const place = openTiny(workshop, {}, skill);
  const run = await place.run();
  async function tested(made: Promise<{ id: string }>) {
    const { id } = await made;
    await prepareProposal(place.actor, id);
    return getProposal(place.actor, id);
  }
  function addPrompt(text: string, value: string) {
    const file = join(place.root, 'benchmark.yaml');
    const benchmark = parse(readFileSync(file, 'utf8'));
    benchmark.prompts.push({ text, asserts: [{ type: 'response_contains', value }] });
    writeFileSync(file, stringify(benchmark));
  }
  return { ...place, tested, addPrompt, run_id: run.id, id: (await propose(place.actor, { run: run.id })).id };
}

test("a colleague's sentence is never moved onto a rule that the proposal adds", async () => {
  const { actor, id, write, tested } = await pending();
  const edited = await tested(editProposal(actor, id, { text: `${fixed(SKILL)}Bow.\n`, base_version: 1 }));
  write(SKILL.replace('Never joke.', 'Never joke. Except on Fridays.'));
  await expect(rebaseProposal(actor, edited.id)).rejects.toThrow(/line 11[\s\S]*Except on Fridays[\s\S]*Bow\./);
  expect(await getProposal(actor, edited.id)).toMatchObject({
    status: 'stale',
    conflicts: [{ line: 11, current: 'Never joke. Except on Fridays.', proposed: 'Never joke.\nBow.' }],
  });

  const draft = await draftOf(actor, edited.id);
  await expect(editProposal(actor, edited.id, draft)).rejects.toThrow(/Line 11 .* conflict/);
  const text = draft.text.replace(/<{7}[\s\S]*/, 'Never joke. Except on Fridays.\nBow.\n');
  expect((await tested(editProposal(actor, edited.id, { ...draft, text }))).status).toBe('pending');
  expect((await getProposal(actor, edited.id)).status).toBe('discarded');
});

test("a loop's proposal takes in a change two lines away, and the file keeps its new line endings", async () => {
  const { actor, root, read, write } = openTiny(workshop, {}, SKILL);
  const loop = await createLoop(actor, join(root, 'benchmark.yaml'), {}, false);
  await executeLoop(actor, loop.id);
  const changed = SKILL.replace('first name', 'surname').trimEnd().replaceAll('\n', '\r\n');
  write(changed);
  const rebased = await rebaseProposal(actor, (await getLoop(actor, loop.id)).proposal_id ?? '');
  expect(rebased.max_cost_usd).toBe(5);
  await prepareProposal(actor, rebased.id);
  await approveProposal(actor, rebased.id);
  expect(read()).toBe(fixed(changed));
});

test('a rebase that fails leaves the stale proposal open, until a retest of it wins', async () => {
  const { actor, id, write, tested } = await pending();
  write(`${SKILL}Be brief.\n`);
  const first = await rebaseProposal(actor, id);
  await expect(rebaseProposal(actor, id)).rejects.toThrow(/being tested/);
  workshop.agent = () => ({ status: 503 });
  expect((await tested(Promise.resolve(first))).status).toBe('failed');
  expect((await getProposal(actor, id)).status).toBe('stale');

  workshop.agent = agentThat(greet);
  expect(await tested(retestProposal(actor, first.id))).toMatchObject({ status: 'pending', origin: 'rebased' });
  expect((await getProposal(actor, id)).status).toBe('discarded');
  expect(workshop.proposer_requests).toHaveLength(1);
});

test("a colleague's change while the editor was open is kept", async () => {
  const { actor, id, read, write, tested } = await pending();
  const draft = await draftOf(actor, id);
  write(`${SKILL}Be brief.\n`);
  await approveProposal(actor, (await tested(editProposal(actor, id, draft))).id);
  expect(read()).toBe(`${fixed(SKILL)}Be brief.\n`);
});

test('a cap that ran out is not used again unasked', async () => {
  const { actor, run_id, tested } = await pending();
  const { id, status } = await propose(actor, { run: run_id, max_cost_usd: 0.015 });
  expect(status).toBe('failed');
  const draft = await draftOf(actor, id);
  await expect(retestProposal(actor, id)).rejects.toThrow(/cap of \$0\.015.* ran out/);
  await expect(askAgain(actor, id)).rejects.toThrow(/ran out/);
  await expect(editProposal(actor, id, draft)).rejects.toThrow(/ran out/);
  expect((await estimateAgain(actor, id, true)).cap_usd).toBeGreaterThanOrEqual(0.03);
  expect(await tested(retestProposal(actor, id, { max_cost_usd: 1 }))).toMatchObject({
    status: 'pending',
    max_cost_usd: 1,
  });
});

test.each(['rebase', 'edit', 'ask again'])('%s tests on the benchmark as it is now', async (way) => {
  const { actor, id, run_id, write, tested, addPrompt } = await pending();
  addPrompt('Welcome the potter in French', 'Bonjour');
  write(`${SKILL}Be brief.\n`);
  const made = await tested(
    way === 'edit'
      ? editProposal(actor, id, await draftOf(actor, id))
      : (way === 'rebase' ? rebaseProposal : askAgain)(actor, id),
  );
  expect(made).toMatchObject({ status: 'pending', effect: { prompts: 4, baseline: { prompts_passed: 1 } } });
  expect(made.run_id).not.toBe(run_id);
});

test('a run of the changed benchmark that exists already is not paid for again', async () => {
  const { actor, id, run, addPrompt } = await pending();
  addPrompt('Welcome the potter in French', 'Bonjour');
  const newer = await run();
  expect((await retestProposal(actor, id)).run_id).toBe(newer.id);
});

test('an edit that was rejected is not tested again, be it on a later version, in other parts, or in a loop', async () => {
  const { actor, id, root, run, write } = await pending();
  await rejectProposal(actor, id, 'We greet in English only');
  write(`${SKILL}Be brief.\n`);
  const later = await run();
  workshop.proposer = () => edits(['English.', 'the language  asked for.']);
  workshop.agent_requests = [];
  expect(await propose(actor, { run: later.id })).toMatchObject({
    status: 'discarded',
    reason: expect.stringMatching(/reviewer rejected.*English only/),
  });
  expect(workshop.agent_requests).toEqual([]);

  const loop = await createLoop(actor, join(root, 'benchmark.yaml'), {}, false);
  await executeLoop(actor, loop.id);
  expect((await getLoop(actor, loop.id)).proposal).toBeNull();
  expect(JSON.stringify(workshop.agent_requests)).not.toContain('asked for');
});

test('an edit that lost its test is not paid for again on the same run', async () => {
  const { actor, run_id } = await pending();
  workshop.proposer = () => edits(['', 'Smile.']);
  await propose(actor, { run: run_id });
  workshop.agent_requests = [];
  expect((await propose(actor, { run: run_id })).reason).toMatch(/failed its test/);
  expect(workshop.agent_requests).toEqual([]);
});
