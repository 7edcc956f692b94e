import { expect, test } from 'vitest';
import { runListing, skillAt } from '@/testing/run-listings';
import { historyPoints, setupKey } from './history';

test('marks where a skill version or the model is new', () => {
  const points = historyPoints([
    runListing('a'),
    runListing('b'),
    runListing('c', { skills: [skillAt(2)] }),
    runListing('d', { skills: [skillAt(2)], model: 'large' }),
    runListing('e', { skills: [skillAt(2), skillAt(5, 'other')], model: 'large' }),
  ]);
  expect(points.map(({ mark }) => mark)).toEqual(['v1', null, 'v2', 'large', 'other v5']);
});

test('gives tokens and cost for one trial of each prompt, and no cost where part is unpriced', () => {
  const thrice = { trials: 6, total_tokens: 6000, cost_usd: 3, unpriced: 0 };
  expect(historyPoints([runListing('a', thrice), runListing('b', { ...thrice, unpriced: 1 })])).toMatchObject([
    { tokens: 2000, cost_usd: 1 },
    { tokens: 2000, cost_usd: null },
  ]);
});

test('leaves out runs that are under way or have no score', () => {
  const runs = [
    runListing('running', { status: 'running', passed: null }),
    runListing('empty', { status: 'cancelled', passed: false, score: null }),
    runListing('cut', { status: 'incomplete', passed: false }),
  ];
  expect(historyPoints(runs)).toMatchObject([{ id: 'cut', complete: false }]);
});

test('a setup does not depend on the order of its skills', () => {
  const skills = [skillAt(1), skillAt(1, 'other')];
  expect(setupKey({ model: 'm', skills })).toBe(setupKey({ model: 'm', skills: skills.toReversed() }));
  expect(setupKey({ model: 'm', skills })).not.toBe(setupKey({ model: 'm', skills: skills.with(0, skillAt(2)) }));
});
