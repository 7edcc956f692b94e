import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { sum } from '@/core/arithmetic';
import { pairedTest, signFlipTest } from './paired-test';

const SEEDED = { seed: 41, numRuns: 100 };
const points = fc.oneof(fc.integer({ min: -100, max: 100 }), fc.integer({ min: 0, max: 100 }), fc.constantFrom(0, 100));
const differences = (maxLength) => fc.array(points, { minLength: 1, maxLength, size: 'max' });
const flips = (gained, lost, all) =>
  Array.from({ length: all }, (_, index) => (index < gained ? 100 : index < gained + lost ? -100 : 0));
const everySigning = (values) =>
  Array.from({ length: 2 ** values.length }, (_, signs) =>
    values.map((value, bit) => ((signs >> bit) & 1 ? -value : value)),
  );

describe('signFlipTest', () => {
  it.each([
    [4, 2, 50, 0.6875],
    [1, 0, 9, 1],
    [5, 0, 5000, 0.0625],
    [6, 0, 9, 0.03125],
    [8, 1, 50, 0.0390625],
  ])("is McNemar's exact test for %i gained and %i lost of %i", (gained, lost, all, p) => {
    expect(signFlipTest(flips(gained, lost, all)).p).toBe(p);
  });

  it('stays close to the exact value where it has to sample', () => {
    expect(signFlipTest(flips(20, 10, 50)).p).toBeCloseTo(0.0987, 2);
    expect(signFlipTest(flips(61, 39, 300)).p).toBeCloseTo(0.0352, 2);
  });

  it('takes prompts that all move alike as the strongest evidence, and no move as none', () => {
    expect(signFlipTest(Array(9).fill(6.8))).toEqual({ p: 2 / 512, interval: [6.8, 6.8] });
    expect(signFlipTest(Array(9).fill(0))).toEqual({ p: 1, interval: [0, 0] });
    expect(signFlipTest(Array(5).fill(100))).toEqual({ p: 0.0625, interval: [-Infinity, Infinity] });
  });

  it('agrees with trying every assignment of signs', () => {
    const property = fc.property(differences(9), (values) => {
      const totals = everySigning(values).map(sum);
      const asExtreme = totals.filter((total) => Math.abs(total) >= Math.abs(sum(values)));
      expect(signFlipTest(values).p).toBe(asExtreme.length / totals.length);
    });
    fc.assert(property, SEEDED);
  });

  it('rejects at most 5% of the outcomes that like versions could give', () => {
    const property = fc.property(differences(8), (values) => {
      const rejected = everySigning(values).filter((signed) => signFlipTest(signed).p < 0.05);
      expect(rejected.length / 2 ** values.length).toBeLessThanOrEqual(0.05);
    });
    fc.assert(property, { ...SEEDED, numRuns: 30 });
  });
});

describe('pairedTest', () => {
  it('leaves 0 out of the interval exactly when p is under 0.05', () => {
    const property = fc.property(fc.oneof(differences(6), differences(40)), (values) => {
      const { p, interval } = pairedTest(values);
      expect(interval[0] > 0 || interval[1] < 0).toBe(p < 0.05);
      expect(sum(values) / values.length).toSatisfy((mean) => mean >= interval[0] - 1e-6 && mean <= interval[1] + 1e-6);
    });
    fc.assert(property, { ...SEEDED, numRuns: 200 });
  });

  it('gives the mirrored answer with the runs swapped', () => {
    const property = fc.property(differences(40), (values) => {
      const { p, interval } = pairedTest(values);
      const swapped = pairedTest(values.map((value) => -value));
      expect(swapped.p).toBe(p);
      expect(-swapped.interval[1]).toBeCloseTo(interval[0], 6);
    });
    fc.assert(property, SEEDED);
  });

  it.each([3, 4, 5])("uses Student's t for %i pairs, whose p is 0.05 at the interval's end", (count) => {
    const values = [12, 9, 14, 7, 11].slice(0, count);
    const [low] = pairedTest(values).interval;
    expect(low).toBeGreaterThan(0);
    expect(pairedTest(values.map((value) => value - low)).p).toBeCloseTo(0.05, 6);
    expect(pairedTest(Array(count).fill(0)).p).toBe(1);
  });

  it.each([3, 4, 5])('finds a drop in under 2.5%% of the outcomes of %i prompts that each toss a coin', (count) => {
    let outcomes: number[][] = [[]];
    for (let pair = 0; pair < count; pair++)
      outcomes = outcomes.flatMap((earlier) => [-100, 0, 0, 100].map((difference) => [...earlier, difference]));
    const drops = outcomes.filter((values) => sum(values) < 0 && pairedTest(values).p < 0.05);
    expect(drops.length / outcomes.length).toSatisfy((share) => share > 0 && share < 0.025);
  });
});
