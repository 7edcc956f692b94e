import { expect, test } from 'vitest';
import { skillHref } from '@/core/links';
import { pageOf } from '@/core/page-of';
import { searchList } from '@/core/search-list';

test('a page past either end is the nearest one', () => {
  expect(pageOf([1, 2, 3], 9, 2)).toEqual({ items: [3], paging: { page: 2, size: 2, total: 3 } });
  expect(pageOf([1, 2, 3], -1, 2).items).toEqual([1, 2]);
  expect(pageOf([], 3, 2).paging.page).toBe(1);
});

test('a search wants every word, in any case and order', () => {
  expect(searchList(['Red kettle', 'Red mug', 'a.*'], ' KETTLE red', String)).toEqual(['Red kettle']);
  expect(searchList(['abc', 'a.*'], '.*', String)).toEqual(['a.*']);
});

test('names stay text in a link', () => {
  expect(skillHref({ name: 'a/b?', team: 'R&D', to: 2 })).toBe('/skills/a%2Fb%3F?team=R%26D&to=2');
});
