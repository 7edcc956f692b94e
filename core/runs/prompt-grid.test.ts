import { expect, test } from 'vitest';
import { mostPressingFirst, standingOf } from './prompt-grid';

const SETUPS = ['v1', 'v1', 'v2'];

/** Each prompt's three runs, as passes over scored trials; `-` where a run lacks it. */
function grid(rows: Record<string, string>) {
  const runsOf = (row: string) =>
    row.split(' ').flatMap((cell, index) => {
      const [passed = 0, trials = 0] = cell.split('/').map(Number);
      return cell === '-' ? [] : { setup: SETUPS[index], passed, trials };
    });
  return mostPressingFirst(Object.entries(rows).map(([id, row]) => standingOf(id, runsOf(row))));
}

test.each([
  ['steady', '1/1 1/1 1/1', []],
  ['broken by a version', '1/1 1/1 0/1', ['failing', 'changed']],
  ['fixed by a version', '0/1 0/1 1/1', ['changed']],
  ['never passing', '0/1 0/1 0/1', ['failing']],
  ['flipping with nothing changed', '1/1 0/1 1/1', ['changed', 'flaky']],
  ['mixed within a run', '3/3 3/3 2/3', ['flaky']],
  ['split evenly', '- - 1/2', ['failing', 'flaky']],
  ['errored in the newest run', '1/1 1/1 0/0', []],
  ['failing when last scored', '0/1 0/0 -', ['failing']],
])('a prompt that is %s', (_, row, expected) => {
  const { failing, changed, flaky } = grid({ p: row })[0] ?? {};
  expect(Object.entries({ failing, changed, flaky }).flatMap(([name, holds]) => (holds ? name : []))).toEqual(expected);
});

test('puts what has just broken first, then counts naturally', () => {
  const rows = grid({ p10: '1/1 1/1 1/1', p9: '- 1/1 1/1', old: '0/1 0/1 0/1', z: '1/1 1/1 0/1' });
  expect(rows.map(({ id }) => id)).toEqual(['z', 'old', 'p9', 'p10']);
});
