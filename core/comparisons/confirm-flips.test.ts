import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { confirmFlips } from './confirm-flips';
import { judgeFlips } from './flip-rule';

const failing = (count) =>
  Array.from({ length: count }, (_, index) => ({ id: `p${index}`, flip: 'newly_failing' as const }));
const trial = (side, prompt_id, passed) => ({ side, prompt_id, capture_id: '', passed });
const served = (passes) => async (side, ids) => ({
  trials: ids.map((id) => trial(side, id, passes(side, id))),
  stop: null,
});
const brokenOnCandidate = served((side) => side === 'baseline');

/** R repeats the flip, T is a tie and X reverses it. */
const rounds = (pattern: string) =>
  [...pattern].flatMap((round) => [trial('baseline', 'p0', round !== 'X'), trial('candidate', 'p0', round !== 'R')]);

describe('judgeFlips', () => {
  it.each([
    ['RR', undefined],
    ['RRR', 'broken'],
    ['T', undefined],
    ['TRRRRR', 'broken'],
    ['TT', 'flaky'],
    ['RRX', 'flaky'],
    ['RTRTRT', 'flaky'],
  ])('calls the rounds %s %s', (pattern, finding) => {
    expect(judgeFlips(failing(1), rounds(pattern)).get('p0')).toBe(finding);
  });

  it.each([1, 2, 6, 25, 500])('shares a false-alarm rate of 2.5%% among %i flipped prompts', (count) => {
    const falseAlarm = (pattern: string, repeat: number): number => {
      const finding = judgeFlips(failing(count), rounds(pattern)).get('p0');
      if (finding) return finding === 'broken' ? 1 : 0;
      return repeat * falseAlarm(`${pattern}R`, repeat) + (1 - 2 * repeat) * falseAlarm(`${pattern}T`, repeat);
    };
    for (const rate of [0.5, 0.7, 0.9]) expect(count * falseAlarm('', rate * (1 - rate))).toBeLessThan(0.025);
  });
});

describe('confirmFlips', () => {
  it('needs three rounds for one broken prompt, and no more each when many broke together', async () => {
    expect((await confirmFlips(failing(1), 'regressions', [], brokenOnCandidate)).trials).toHaveLength(6);
    expect((await confirmFlips(failing(40), 'regressions', [], brokenOnCandidate)).trials).toHaveLength(240);
  });

  it('confirms newly passing prompts only when asked for both ways', async () => {
    const prompts = [
      { id: 'a', flip: 'newly_passing' as const },
      { id: 'b', flip: null },
    ];
    const fixed = served((side) => side === 'candidate');
    expect((await confirmFlips(prompts, 'regressions', [], fixed)).trials).toEqual([]);
    expect([...judgeFlips(prompts, (await confirmFlips(prompts, 'both', [], fixed)).trials)]).toEqual([['a', 'fixed']]);
  });

  it('is not fooled by a provider that fails every other call', async () => {
    for (let calls of [0, 1]) {
      const { trials } = await confirmFlips(
        failing(1),
        'regressions',
        [],
        served(() => calls++ % 2 === 0),
      );
      expect(judgeFlips(failing(1), trials).get('p0')).toBe('flaky');
    }
  });

  it('stops at the cap, and later goes on without repeating a trial', async () => {
    const stop = { reason: 'budget' as const, message: 'Spent.' };
    let batches = 0;
    const capped = await confirmFlips(failing(1), 'regressions', [], async (side, ids) =>
      ++batches > 3 ? { trials: [], stop } : brokenOnCandidate(side, ids),
    );
    expect(capped).toMatchObject({ stop, trials: { length: 3 } });
    expect(judgeFlips(failing(1), capped.trials).size).toBe(0);
    expect(await confirmFlips(failing(1), 'regressions', capped.trials, brokenOnCandidate)).toMatchObject({
      stop: null,
      trials: { length: 6 },
    });
  });

  it('leaves a prompt that the provider cannot serve unconfirmed, and settles the others', async () => {
    const stop = { reason: 'error' as const, message: 'HTTP 500' };
    const result = await confirmFlips(failing(2), 'regressions', [], async (side, ids) => ({
      ...(await brokenOnCandidate(
        side,
        ids.filter((id) => id !== 'p0'),
      )),
      stop: ids.includes('p0') ? stop : null,
    }));
    expect(result.stop).toEqual(stop);
    expect([...judgeFlips(failing(2), result.trials)]).toEqual([['p1', 'broken']]);
  });

  it('settles every flip in a bounded number of rounds, whatever the trials give', async () => {
    const property = fc.asyncProperty(
      fc.integer({ min: 1, max: 10 }),
      fc.infiniteStream(fc.nat(9)),
      async (count, dice) => {
        const { trials } = await confirmFlips(
          failing(count),
          'regressions',
          [],
          served((side) => dice.next().value > 1 === (side === 'baseline')),
        );
        expect(judgeFlips(failing(count), trials).size).toBe(count);
        expect(trials.length).toBeLessThanOrEqual(2 * 10 * count);
      },
    );
    await fc.assert(property, { seed: 42 });
  });
});
