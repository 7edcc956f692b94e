import { expect, test } from 'vitest';
import { withArrivals } from './tail-rows';

test('a new capture goes on top, and one that changed keeps its place', () => {
  const rows = [
    { id: 'b', failing: false },
    { id: 'a', failing: false },
  ];
  expect(withArrivals(rows, [{ id: 'a', failing: true }, { id: 'c' }])).toEqual([
    { id: 'c', arrived: true },
    { id: 'b', failing: false },
    { id: 'a', failing: true },
  ]);
});
