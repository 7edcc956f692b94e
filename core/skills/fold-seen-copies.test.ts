import { expect, test } from 'vitest';
import { foldSeenCopies } from './fold-seen-copies';

const seen = (name, team) => ({ name, team, seen_in_traffic: true });
const folder = (name, team) => ({ name, team, seen_in_traffic: false });

test('a skill is listed once for each folder, or once if it has none', () => {
  const skills = [seen('ship', 'a'), folder('ship', 'b'), folder('ship', 'c'), seen('stock', 'a'), seen('stock', 'b')];
  expect(foldSeenCopies(skills)).toEqual([
    { ...folder('ship', 'b'), also_seen_in: ['a'] },
    { ...folder('ship', 'c'), also_seen_in: [] },
    { ...seen('stock', 'a'), also_seen_in: ['b'] },
  ]);
});
