import { readdirSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { OWN_SKILL, SCRIPT_EXAMPLE } from '@/core/workspace/starter-files';
import { type SampleApi, startSampleApi } from '@/demo/shop/server';
import { type ExampleTrial, loadExample, proposeFrom, runExample, SKILLS_FOLDER } from '@/testing/example-skills';
import { FAULTS } from './faults';
import { HISTORY } from './history';
import { type Variant, variantText } from './variant';

let shop: SampleApi;
beforeAll(async () => {
  shop = await startSampleApi();
});
afterAll(() => shop.close());

async function play(variant: Variant) {
  const example = await loadExample(variant.skill);
  const text = variantText(example.text, variant);
  const run = (tried: string) => runExample(example, tried, shop.env);
  return { text, run, trials: await run(text) };
}

const failing = (trials: ExampleTrial[]) => trials.filter(({ passed }) => !passed);
const tokens = (trials: ExampleTrial[]) => trials.reduce((sum, trial) => sum + trial.total_tokens, 0);
const lastResult = (trial: ExampleTrial) => trial.tool_calls.at(-1)?.result;

const examples = readdirSync(SKILLS_FOLDER, { withFileTypes: true }).filter(
  (entry) => entry.isDirectory() && ![SCRIPT_EXAMPLE, OWN_SKILL].includes(entry.name),
);

test.each(examples.map(({ name }) => name))('%s passes its benchmark as shipped', async (skill) => {
  const { trials } = await play({ skill, note: '', changes: [] });
  expect(trials.length).toBeGreaterThanOrEqual(12);
  expect(failing(trials)).toEqual([]);
});

const SYMPTOMS: Record<keyof typeof FAULTS, (trial: ExampleTrial) => void> = {
  wrong_query_name: (trial) => expect(lastResult(trial)).toMatch(/^HTTP 400.*Unknown query/s),
  missing_paging: (trial) => expect(lastResult(trial)).toMatch(/"next_cursor": ?"c8"/),
  no_retry: (trial) => expect(lastResult(trial)).toMatch(/^HTTP 503/),
  misrouting_description: (trial) => expect(trial.failures[0]?.type).toBe('skill_loaded'),
  over_fetching: (trial) => expect(trial.failures.map(({ type }) => type)).toEqual(['max_tokens']),
};

describe.each(Object.keys(FAULTS) as (keyof typeof FAULTS)[])('%s', (fault) => {
  test('fails for its own cause, in every split', async () => {
    const failed = failing((await play(FAULTS[fault])).trials);
    expect(new Set(failed.map(({ split }) => split))).toEqual(new Set(['train', 'validation', 'test']));
    failed.forEach(SYMPTOMS[fault]);
  });

  test('is fixed on every prompt from the training traces alone', async () => {
    const { text, trials, run } = await play(FAULTS[fault]);
    const { edits, edited } = proposeFrom(FAULTS[fault].skill, text, trials);
    expect(edits.length).toBeLessThanOrEqual(4);
    expect(failing(await run(edited))).toEqual([]);
  });

  test('is not fixed without evidence', async () => {
    const { text } = await play(FAULTS[fault]);
    expect(proposeFrom(FAULTS[fault].skill, text, []).edits).toEqual([]);
  });

  test('gains nothing from an unrelated edit', async () => {
    const { text, trials, run } = await play(FAULTS[fault]);
    const after = await run(`${text}- Be accurate and thorough, and thank the customer for their patience.\n`);
    const behaviour = (trial: ExampleTrial) => [trial.passed, trial.text, trial.tool_calls.map((c) => c.arguments)];
    expect(after.map(behaviour)).toEqual(trials.map(behaviour));
    expect(tokens(after)).toBeGreaterThanOrEqual(tokens(trials));
  });
});

test.each([
  ['a wrong path', 'returns-desk', '/returns/{rma}', '/return-cases/{rma}'],
  ['a wrong field', 'parcel-tracking', /due_on/g, 'due_date'],
  ['a wrong parameter', 'product-catalogue', /\?category=/g, '?product_category='],
  ['a wrong filter value', 'stock-levels', 'level=out', 'level=sold_out'],
  ['a wrong header', 'sales-reports', 'X-Api-Key', 'X-Shop-Key'],
  ['a ban on paging', 'stock-levels', /While `next_cursor`.*/, 'Do not follow `next_cursor`.'],
  ['a retry on the wrong status', 'parcel-tracking', 'HTTP 503', 'HTTP 429'],
  ['a greedy description', 'returns-desk', /RMA number\./, 'RMA number, its status, and when it was placed or paid.'],
])('the proposer also fixes %s, which the story does not plant', async (note, skill, find, replace) => {
  const { text, trials, run } = await play({ skill, note, changes: [{ find, replace }] });
  expect(failing(trials)).not.toEqual([]);
  expect(failing(await run(proposeFrom(skill, text, trials).edited))).toEqual([]);
});

test('the proposer saves tokens on whole lists without losing a page', async () => {
  const { text, trials, run } = await play(HISTORY[1] as Variant);
  const after = await run(proposeFrom('product-catalogue', text, trials).edited);
  expect(failing(after)).toEqual([]);
  expect(tokens(after)).toBeLessThan(tokens(trials) * 0.9);
});

test('the history has a costly gain, a cheap regression and a repair', async () => {
  const runs = await Promise.all(HISTORY.map(async (version) => (await play(version)).trials));
  expect(runs.map((trials) => failing(trials).length)).toEqual([5, 0, 7, 0]);
  const [v1 = 0, v2 = 0, v3 = 0, v4 = 0] = runs.map(tokens);
  expect(v2).toBeGreaterThan(v1 * 1.1);
  expect(v3).toBeLessThan(v2 * 0.9);
  expect(v4).toBeLessThan(v2 * 0.9);
});

test('a variant says so when its skill has moved on', () => {
  expect(() => variantText('# Another text', FAULTS.no_retry)).toThrow(/parcel-tracking\/SKILL.md no longer holds/);
});
