import { expect, test } from 'vitest';
import type { RunListing } from '@/core/runs/run';
import { runListing, skillAt } from '@/testing/run-listings';
import { mostRelevantRun, versionPairs } from './version-pairs';

const v2 = (id: string, rest: Partial<RunListing> = {}) => runListing(id, { skills: [skillAt(2)], ...rest });
const pairs = (runs: RunListing[]) =>
  versionPairs(runs, { baseline: 'guide-1', candidate: 'guide-2' }).map(
    ({ baseline, candidate }) => `${baseline.id} ${candidate.id}`,
  );

test('takes the newest complete runs with the same model', () => {
  const runs = [
    v2('cut', { status: 'cancelled' }),
    v2('bare', { variant: 'no connectors' }),
    v2('large', { model: 'large' }),
    v2('new'),
    runListing('old'),
    runListing('older'),
  ];
  expect(pairs(runs)).toEqual(['old new']);
});

test('prefers the pair that was compared, whose flips may be confirmed', () => {
  expect(pairs([v2('again'), v2('first', { baseline_id: 'old' }), runListing('old')])).toEqual(['old first']);
});

test('never pairs across benchmarks, and leads with the one that has the fewest skills', () => {
  const wide = (id: string, version: number) =>
    runListing(id, { benchmark_id: 'wide', skills: [skillAt(version), skillAt(1, 'other')] });
  expect(pairs([wide('w2', 2), runListing('old')])).toEqual([]);
  expect(pairs([wide('w2', 2), wide('w1', 1), v2('new'), runListing('old')])).toEqual(['old new', 'w1 w2']);
});

test('goes by the main model, though another ran beside it later', () => {
  const side = { model: 'large', variant: 'large' };
  const runs = [v2('new-large', side), v2('new'), runListing('old-large', side), runListing('old')];
  expect(pairs(runs)).toEqual(['old new']);
  expect(mostRelevantRun(runs, 'guide-2')?.id).toBe('new');
});
