import { expect, test } from 'vitest';
import { packagePath } from '@/adapters/package-files';
import { findEntries } from './access/find-entries';
import { PAGES } from './page-addresses';

test('every page in the source has an entry in e2e/page-addresses.ts', () => {
  const pages = findEntries(packagePath(), []).filter((entry) => entry.startsWith('page '));
  expect(
    Object.keys(PAGES)
      .map((route) => `page ${route}`)
      .sort(),
  ).toEqual(pages.sort());
});
