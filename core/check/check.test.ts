import { describe, expect, it } from 'vitest';
import type { Candidate } from '@/core/routing/routing';
import type { Run } from '@/core/runs/run';
import { findMisroutes, judgeMisroutes } from './misroutes';
import { failingNewPrompts } from './new-prompts';

describe('findMisroutes', () => {
  const skill = (name: string, description: string, examples: string[] = []): Candidate => ({
    name,
    description,
    examples,
    kind: 'skill',
  });
  const text = 'Where is my late delivery? Here is the tracking number';
  const probes = [{ text, expected: 'shipping', is_stated: false }];
  const shipping = skill('shipping', 'Finds where a delivery is, by its tracking number.');
  const greedy = skill(
    'late-delivery',
    'Use for any late delivery, and when asked where a late delivery or its tracking number is.',
  );
  const isNew = new Map([['late-delivery', null]]);

  it('calls a prompt taken only if the change moved it, and no example speaks against that', () => {
    expect(findMisroutes([shipping, greedy], probes, isNew)).toMatchObject([
      { rival: 'late-delivery', is_taken: true },
    ]);
    expect(findMisroutes([{ ...shipping, examples: [text] }, greedy], probes, isNew)).toMatchObject([
      { is_taken: false },
    ]);
    const renamed = new Map([['late-delivery', { ...greedy, name: 'late-deliveries' }]]);
    expect(findMisroutes([shipping, greedy], probes, renamed)).toEqual([]);
  });

  it('leaves one prompt of three at risk, and not taken', () => {
    const others = ['Finds a delivery', 'Finds a number'].map((text) => ({ ...probes[0], text }));
    const found = findMisroutes([shipping, greedy], [...probes, ...others], isNew);
    expect(found.filter((one) => one.text === text)).toMatchObject([{ is_taken: false }]);
  });

  it('puts a prompt at risk when a description is copied', () => {
    const copy = skill('helper', shipping.description);
    expect(findMisroutes([shipping, copy], probes, new Map([['helper', null]]))).toMatchObject([{ rival: 'helper' }]);
  });

  it("doubts a new skill's own prompt only if the prompt says where it should lead", () => {
    const changed = new Map([['shipping', null]]);
    expect(findMisroutes([shipping, greedy], probes, changed)).toEqual([]);
    expect(findMisroutes([shipping, greedy], [{ ...probes[0], is_stated: true }], changed)).toMatchObject([
      { is_taken: false },
    ]);
  });
});

it.each([
  [true, ['b', 'a'], 'error'],
  [false, ['b'], 'error'],
  [true, ['a', undefined], null],
  [true, [undefined], 'error'],
  [true, [null], 'error'],
  [false, [null], 'warning'],
])('prompts for a (taken: %s) that the model sends to %j come to %s', (is_taken, routes, severity) => {
  const prompts = routes.map((model_route) => ({ text: '', expected: 'a', rival: 'b', is_taken, model_route }));
  expect(judgeMisroutes(prompts)).toBe(severity);
});

it.each([
  ['a failing new prompt', { passed: false, min_pass_rate: 1 }, [true, false], ['1']],
  ['one that the run as a whole has room for', { passed: true, min_pass_rate: 0.5 }, [true, false], []],
  ['a passing one beside an old failure', { passed: false, min_pass_rate: 1 }, [false, true], []],
])('failingNewPrompts on %s', (_, thresholds, passes, failing) => {
  const prompts = passes.map((passed, id) => ({ id: String(id), passed, score: Number(passed) }));
  const run = { status: 'complete', pass_score: 0, prompts, ...thresholds } as Run;
  expect(failingNewPrompts(run, new Set(['1'])).map(({ id }) => id)).toEqual(failing);
});
