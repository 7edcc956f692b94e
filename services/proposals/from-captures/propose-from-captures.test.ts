import { expect, test } from 'vitest';
import { commitMessage } from '@/core/proposals/commit-message';
import { totalUsd } from '@/core/runs/estimate';
import { RunStop } from '@/core/runs/run-stop';
import { pg } from '@/db/client';
import { getCapture } from '@/services/captures/get-capture';
import { dropContent } from '@/services/erasure/drop-content';
import { listFailureGroups } from '@/services/failures/list-failure-groups';
import { approveProposal } from '@/services/proposals/decide-proposal';
import { estimateAgain } from '@/services/proposals/estimate-proposal';
import { getProposal } from '@/services/proposals/get-proposal';
import { prepareProposal } from '@/services/proposals/prepare-proposal';
import { retestProposal } from '@/services/proposals/revise-proposal';
import { addSkills } from '@/services/skills/add-skills';
import { listSkills } from '@/services/skills/list-skills';
import { useTestDatabase } from '@/testing/database';
import { calling } from '@/testing/scripted-reply';
import { storedIds } from '@/testing/stored-captures';
import { lookupVisit, ORDERS_SKILL } from '@/testing/visits';
import { edits, useWorkshop } from '@/testing/workshop';
import { estimateFix, proposeFix } from './fix-source';
import { followFixes } from './follow-fix';

useTestDatabase();
const workshop = useWorkshop();

const model = 'simulated/simulated-medium';
const FIXED = ORDERS_SKILL.replace('/order/', '/orders/');
const failing = (order, day = 1) => lookupVisit({ order, day, path: 'order', result: 'HTTP 404\nUse /orders' });
const fine = (order) => lookupVisit({ order, day: 2 });
const textOf = (request) => request.messages.map(({ content }) => content).join('\n');
const steps = () => workshop.agent_requests.filter((request) => request.tools);

const GREETING = `model: ${model}
skills: [{ name: orders, path: SKILL.md }]
prompts: [{ text: Say hello., asserts: [{ type: response_contains, value: kind }] }]
`;

/** The agent calls the address that the skill's text gives, and repeats that text when greeted. The judge is the simulated one. */
async function openShop(records, files = {}, home = 'orders') {
  const place = workshop.open(files, `${home}/SKILL.md`, `${home}/benchmark.yaml`);
  if (files[`${home}/SKILL.md`]) await addSkills(place.actor, [place.file]);
  workshop.proposer = () => edits(['/order/', '/orders/']);
  workshop.agent = (request) => {
    const text = textOf(request);
    if (!request.tools) return undefined;
    if (text.includes('Say hello.')) return request.messages[3]?.content ?? calling('read_skill', { name: 'orders' });
    if (text.includes('HTTP 200')) return 'It is 4250.';
    return calling('http_request', { url: `${/(?<=GET )https:.*\//.exec(text)[0]}${/order (\d+)/.exec(text)[1]}` });
  };
  await storedIds(place.actor, records);
  const [group] = await listFailureGroups(place.actor);
  async function fix(options = {}) {
    const { id } = await proposeFix(place.actor, { group: group.id, model, ...options });
    await prepareProposal(place.actor, id);
    return getProposal(place.actor, id);
  }
  return { ...place, group, fix };
}

test('gateway captures give a fix that is measured on sessions which the proposer never saw', async () => {
  const { actor, group, fix } = await openShop([
    ...[21, 22, 23, 24].flatMap((order) => failing(order)),
    ...fine(25),
    ...fine(26),
  ]);
  const estimate = await estimateFix(actor, { group: group.id, model });
  expect(workshop.agent_requests).toEqual([]);
  expect(estimate.notes.at(-1)).toContain('only from traffic');
  const proposal = await fix();
  expect(commitMessage(proposal, { approved_by: 'a', quotes_prompts: false })).toMatch(/weaker\sthan\sa\sfull\srun/);
  expect(proposal).toMatchObject({
    status: 'pending',
    held_out: true,
    max_cost_usd: estimate.cap_usd,
    source: { kind: 'failure', id: group.id, recurrence: null },
    effect: { candidate: { score: 100 } },
  });
  const mistakes = proposal.effect.moments.filter(({ failing }) => failing);
  expect(mistakes.map(({ held_out, baseline, candidate }) => [held_out, baseline.passed, candidate.passed])).toEqual([
    [false, 0, 3],
    [true, 0, 3],
    [false, 0, 3],
    [true, 0, 3],
  ]);
  expect(proposal.effect.moments.filter(({ failing }) => !failing)).toHaveLength(2);
  expect(proposal.comparison.prompts.filter(({ change }) => change === 'fixed')).toHaveLength(2);
  expect(proposal.spent_usd / totalUsd(estimate.parts)).toSatisfy((ratio) => ratio > 0.25 && ratio < 2);

  const read = textOf(workshop.proposer_requests[0]);
  expect(read).toContain('Use /orders');
  expect(read).not.toMatch(/No mock|Not run/);
  for (const { id, held_out } of proposal.effect.moments)
    expect(read.includes(proposal.source.moments.find((moment) => moment.id === id).asked)).toBe(!held_out);
  // The agent is told nothing of how the step went, and the judge nothing of which text it had.
  expect(steps().filter((request) => textOf(request).includes('Use /orders'))).toEqual([]);
  expect(workshop.agent_requests.filter((request) => !request.tools && textOf(request).includes('Call GET'))).toEqual(
    [],
  );
  expect(await listFailureGroups(actor)).toEqual([group]);
  expect(await listSkills(actor)).toMatchObject([{ name: 'orders', version: 1, seen_in_traffic: true }]);
}, 120_000);

test('after approval, the cause has stopped only once enough sessions with the new text are free of it', async () => {
  const { actor, group, fix } = await openShop([31, 32].flatMap((order) => failing(order)));
  await approveProposal(actor, (await fix({ trials: 1, confirm: false })).id);
  const later = (records, skill) =>
    storedIds(
      actor,
      JSON.parse(
        JSON.stringify(records)
          .replaceAll(/2026-03-0\d/g, new Date(Date.now() + 86_400_000).toISOString().slice(0, 10))
          .replaceAll('/order/{id}', /\/orders?\/\{id\}/.exec(skill)[0]),
      ),
    );
  const recurrence = async () => (await followFixes(actor, { team: actor.team, name: 'orders' }))[0].source.recurrence;

  expect(await recurrence()).toMatchObject({ state: 'too_early', before: { met: 2, sessions: 2 }, sessions_needed: 5 });
  await later(failing(33), ORDERS_SKILL);
  await later([34, 35].flatMap(fine), FIXED);
  expect(await recurrence()).toMatchObject({ state: 'too_early', on_older_text: 1, sessions_needed: 3 });
  await later([36, 37, 38].flatMap(fine), FIXED);
  expect(await recurrence()).toMatchObject({ state: 'stopped', after: { met: 0, sessions: 5 } });
  const ids = await later(failing(39), FIXED);
  expect(await recurrence()).toMatchObject({ state: 'continues', after: { met: 1, sessions: 6 } });
  // Set aside as routine, it has still happened. Without its content, a session shows nothing either way.
  await pg()`
    with routine as (
      insert into failure_causes (id, team, kind, tool, error, category, routine)
      select gen_random_uuid(), team, kind, tool, error, category, true from failure_causes where id = ${group.id} returning id)
    update captures set cause_id = (select id from routine) where id = any(${ids}::uuid[]) and cause_id is not null`;
  expect(await recurrence()).toMatchObject({ state: 'continues', after: { met: 1, sessions: 6 } });
  await pg().begin((tx) => dropContent(tx, actor.team, ids));
  expect(await recurrence()).toMatchObject({ after: { met: 0, sessions: 5 } });
  expect(
    await followFixes({ ...actor, team: 'other', roles: { other: 'member' } }, { team: actor.team, name: 'orders' }),
  ).toEqual([]);
}, 120_000);

test("the skill's own benchmark, never run before, catches an edit that fixes the moment and harms the rest", async () => {
  const files = { 'orders/SKILL.md': `${ORDERS_SKILL}Be kind.\n`, 'orders/benchmark.yaml': GREETING };
  const { actor, fix, read } = await openShop(failing(41), files);
  workshop.proposer = () => edits(['/order/', '/orders/'], ['Be kind.', '']);
  const harmful = await fix({ trials: 1, confirm: false });
  expect(harmful).toMatchObject({
    status: 'discarded',
    reason: expect.stringContaining("harms the skill's own benchmark. It breaks 1 prompt"),
    effect: { moments: [{ candidate: { passed: 1 } }], benchmark: { candidate: { prompts_passed: 0 } } },
  });
  const unchecked = await fix({ trials: 1, confirm: false, benchmark: false });
  expect([unchecked.status, unchecked.effect.benchmark]).toEqual(['pending', undefined]);

  workshop.proposer = () => edits(['/order/', '/orders/']);
  const sound = await fix({ trials: 1, confirm: false });
  expect(sound).toMatchObject({
    status: 'pending',
    held_out: false,
    effect: { benchmark: { run_id: harmful.effect.benchmark.run_id, candidate: { prompts_passed: 1 } } },
  });
  const { parts } = await estimateAgain(actor, sound.id, false);
  expect(parts.map(({ label }) => label)).toContain("The skill's own benchmark, with the edit");
  const again = await retestProposal(actor, sound.id);
  await prepareProposal(actor, again.id);
  expect((await approveProposal(actor, again.id)).effect.benchmark).toEqual(sound.effect.benchmark);
  expect(read()).toBe(`${FIXED}Be kind.\n`);
}, 120_000);

test('every benchmark in the folder guards the edit, also in a dot folder', async () => {
  const home = '.claude/skills/orders';
  const files = {
    [`${home}/SKILL.md`]: `${ORDERS_SKILL}Be kind.\n`,
    [`${home}/benchmark-2.yaml`]: GREETING.replace('value: kind', 'value: total'),
    [`${home}/benchmark.yaml`]: GREETING,
  };
  const { fix } = await openShop(failing(43), files, home);
  expect((await fix({ trials: 1, confirm: false })).effect.benchmark).toMatchObject({
    benchmarks: 2,
    prompts: 2,
    candidate: { prompts_passed: 2, score: 100 },
  });
  workshop.proposer = () => edits(['/order/', '/orders/'], ['Be kind.', '']);
  expect((await fix({ trials: 1, confirm: false })).reason).toContain("harms the skill's own benchmark");
}, 120_000);

test('a benchmark that cannot run here stops the fix before anything is paid', async () => {
  const benchmark = GREETING.replace('SKILL.md }', 'SKILL.md, env: [UNSET_URL] }');
  const { fix } = await openShop(failing(45), { 'orders/SKILL.md': ORDERS_SKILL, 'orders/benchmark.yaml': benchmark });
  expect(await fix()).toMatchObject({ status: 'failed', reason: expect.stringContaining('UNSET_URL') });
  expect(workshop.agent_requests).toEqual([]);
});

test('an edit loses if it only shortens the skill, or spoils a moment that went well', async () => {
  const { fix } = await openShop([...failing(51), ...fine(52)]);
  workshop.proposer = () => edits([' and report its total', '']);
  expect((await fix({ trials: 1 })).reason).toContain('avoids the mistake no more often');
  workshop.proposer = () => edits(['/order/', '/orders/'], ['total.', 'total, unless it is even.']);
  const agent = workshop.agent;
  workshop.agent = (request) => (request.tools && /is even.*order 52/s.test(textOf(request)) ? 'No.' : agent(request));
  expect(await fix({ trials: 1 })).toMatchObject({
    status: 'discarded',
    reason: expect.stringContaining('goes wrong at 1 moment'),
  });
}, 120_000);

test('a failure that the current skill no longer has asks no proposer', async () => {
  const { fix } = await openShop(failing(61), { 'orders/SKILL.md': FIXED });
  expect(await fix()).toMatchObject({ status: 'failed', reason: expect.stringContaining('did not happen again') });
  expect(workshop.proposer_requests).toEqual([]);
});

test('the cap stops it, and work that is broken off is not paid for twice', async () => {
  const { actor, group, fix } = await openShop([71, 72].flatMap((order) => failing(order)));
  const capped = await fix({ max_cost_usd: 0.005 });
  expect([capped.status, capped.effect, workshop.proposer_requests]).toEqual(['failed', null, []]);
  expect(workshop.agent_requests.length).toBeLessThan(12);

  workshop.agent_requests = [];
  const { id } = await proposeFix(actor, { group: group.id, model, confirm: false });
  const stop = new AbortController();
  const onStage = (stage) => stage === 'testing' && stop.abort(new RunStop('interrupted', 'The worker stopped.'));
  await prepareProposal(actor, id, { signal: stop.signal, onStage });
  expect((await getProposal(actor, id)).status).toBe('preparing');
  await prepareProposal(actor, id);
  expect((await getProposal(actor, id)).status).toBe('pending');
  expect([steps().length, workshop.proposer_requests.length]).toEqual([2 * 2 * 3, 1]);
}, 120_000);

test('an imported run is fixed from its captures', async () => {
  const trial = (calls, prompt) => ({ run: 'nightly', prompt, calls });
  const { actor, fix } = await openShop([trial(failing(81), 'failing'), trial(fine(82), 'fine')]);
  const proposal = await fix({ group: undefined, run: 'nightly', trials: 1, confirm: false });
  expect(proposal).toMatchObject({
    skill: 'orders',
    status: 'pending',
    effect: { moments: [{ failing: true }, { failing: false }] },
  });
  expect(proposal.diff).toContain('+Call GET https://shop.example/orders/');
  await expect(proposeFix(actor, { run: 'nightly', skill: 'refunds' })).rejects.toThrow('the skill "refunds" in use');
});

test('a capture gives a fix that includes it, however old it is, or says why it cannot', async () => {
  const { actor, group } = await openShop(Array.from({ length: 9 }, (_, at) => failing(91 + at, 3)).flat());
  const captures = await Promise.all((await storedIds(actor, failing(90))).map((id) => getCapture(actor, id)));
  const { id } = await proposeFix(actor, { capture: captures.find(({ failure }) => failure).id, model });
  expect((await getProposal(actor, id)).source.moments[0].asked).toContain('90');
  const passing = { capture: captures.find(({ failure }) => !failure).id, model };
  await expect(estimateFix(actor, passing)).rejects.toThrow('did not fail');
  const as = (roles) => estimateFix({ ...actor, roles }, { group: group.id, model });
  await expect(as({ [actor.team]: 'viewer' })).rejects.toMatchObject({ code: 'forbidden' });
  await expect(as({ other: 'member' })).rejects.toMatchObject({ code: 'not_found' });
});
