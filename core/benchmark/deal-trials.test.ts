import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sum } from '@/core/arithmetic';
import { type Crew, newCrew, withoutDead, withoutShifts } from './crew';
import { dealTrials } from './deal-trials';

const joined = (crew: Crew, id: string, beat_at = 0): Crew => ({
  ...crew,
  shifts: [...crew.shifts, { id, beat_at, slots: null, trials: [], spent_usd: null }],
});
const demand = { ahead: 0, isScored: () => false };
const idle = { held: [], done: [], busy: 0, spent_usd: null, demand };

test('whoever joins, dies or misses an answer, each trial is in one place and the concurrency holds', () => {
  const step = fc.record({
    id: fc.constantFrom('a', 'b', 'c'),
    fate: fc.constantFrom('works', 'works', 'works', 'misses', 'dies'),
    finishes: fc.nat(3),
    ahead: fc.nat(4),
  });
  fc.assert(
    fc.property(
      fc.integer({ min: 1, max: 5 }),
      fc.array(step, { maxLength: 80, size: 'max' }),
      (concurrency, steps) => {
        let crew = newCrew(30, concurrency);
        const running = new Map<string, number[]>();
        const stored: number[] = [];
        for (const { id, fate, finishes, ahead } of steps) {
          if (!running.has(id)) crew = joined(crew, id);
          const held = running.get(id) ?? [];
          running.set(id, held);
          if (fate === 'dies') {
            crew = withoutShifts(crew, (shift) => shift.id === id);
            running.delete(id);
          } else {
            const done = held.splice(0, finishes);
            stored.push(...done);
            const deal = dealTrials(
              crew,
              { ...idle, id, held, done, busy: held.length, demand: { ...demand, ahead } },
              0,
              null,
            );
            if (!deal) throw new Error('A live shift was dropped.');
            crew = structuredClone(deal.crew);
            if (fate === 'works') held.push(...deal.trials.slice(0, Math.max(0, deal.limit - held.length)));
          }
          const placed = [...stored, ...crew.returned, ...crew.shifts.flatMap(({ trials }) => trials)];
          expect(placed.sort((a, b) => a - b)).toEqual(Array.from({ length: crew.next }, (_, index) => index));
          expect(sum([...running.values()].map(({ length }) => length))).toBeLessThanOrEqual(concurrency);
        }
      },
    ),
    { seed: 8 },
  );
});

test.each([
  [null, [2, 2, 1]],
  [{ max_cost_usd: 100, spent_usd: 1 }, [2, 2, 1]],
  [{ max_cost_usd: 2, spent_usd: 1 }, [5, 0, 0]],
])('shares the concurrency evenly, except near a cap (%j)', (cap, shares) => {
  let crew = ['a', 'b', 'c'].reduce((all, id) => joined(all, id), { ...newCrew(100, 5), next: 10 });
  for (const id of 'abcabc') crew = dealTrials(crew, { ...idle, id }, 0, cap)?.crew ?? crew;
  expect(crew.shifts.map(({ slots }) => slots)).toEqual(shares);
});

test('does not count the time for which the database was down against a lease', () => {
  const crew = joined(newCrew(1, 1), 'a');
  expect(withoutDead(crew, { now: 60_000, up_since: 59_000 }).shifts).toHaveLength(1);
  expect(withoutDead(crew, { now: 60_000, up_since: 0 }).shifts).toHaveLength(0);
});
