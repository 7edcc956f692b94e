import { expect, test } from 'vitest';
import { seededRandom } from '@/demo/random';
import { chanceOfSoFew, describeRecurrence, judgeRecurrence } from './recurrence';

test("the chance is Fisher's, as for the lady tasting tea", () => {
  expect(chanceOfSoFew({ met: 4, sessions: 4 }, { met: 0, sessions: 4 })).toBeCloseTo(1 / 70);
  expect(chanceOfSoFew({ met: 3, sessions: 4 }, { met: 1, sessions: 4 })).toBeCloseTo(17 / 70);
});

test('a fix that changes nothing is seldom said to have helped, and the sessions that it asks for are just enough', () => {
  const random = seededRandom(1);
  let claimed = 0;
  for (let round = 0; round < 1000; round++) {
    const rate = 0.05 + 0.9 * random.fraction();
    const draw = (sessions) => ({
      sessions,
      met: Array.from({ length: sessions }).filter(() => random.fraction() < rate).length,
    });
    const [before, after] = [draw(random.between(5, 40)), draw(random.between(0, 20))];
    const { state, sessions_needed } = judgeRecurrence(before, after);
    if (state === 'stopped' || state === 'rarer') claimed++;
    if (sessions_needed === null) continue;
    const stateAfter = (more) => judgeRecurrence(before, { met: 0, sessions: after.sessions + more }).state;
    expect([stateAfter(sessions_needed - 1), stateAfter(sessions_needed)]).toEqual(['too_early', 'stopped']);
  }
  expect(claimed).toBeLessThan(50);
});

test('with no case before the fix, no traffic could show that it stopped', () => {
  const counts = { before: { met: 0, sessions: 9 }, after: { met: 0, sessions: 500 }, on_older_text: 0, unreviewed: 2 };
  const judged = judgeRecurrence(counts.before, counts.after);
  expect(judged).toEqual({ state: 'too_early', sessions_needed: null });
  expect(describeRecurrence({ ...counts, ...judged })).toMatch(
    /no rate to compare with.*2 sessions cannot count until a review/,
  );
});
