import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';
import { packagePath } from '@/adapters/package-files';
import { anchorOf } from './markdown';

const PAGES = globSync(['*.md', 'docs/**/*.md'], { cwd: packagePath() });

const prose = (path: string): string => readFileSync(path, 'utf8').replace(/^ *```[\s\S]*?^ *```/gm, '');

function resolves(page: string, link: string): boolean {
  const [file, anchor] = link.split('#');
  const target = file ? join(dirname(page), file) : page;
  if (!existsSync(target)) return false;
  return !anchor || [...prose(target).matchAll(/^#+ (.*)/gm)].some(([, heading = '']) => anchorOf(heading) === anchor);
}

test.each(PAGES)('the links of %s lead somewhere', (name) => {
  const page = packagePath(name);
  const links = [...prose(page).matchAll(/\]\((?!\w+:)([^)\s]+)\)/g)].map(([, link = '']) => link);
  expect(links.filter((link) => !resolves(page, link))).toEqual([]);
});

test('a missing page or heading would be noticed', () => {
  const links = ['docs/tutorial.md#install', 'docs/tutorial.md#uninstall', 'docs/tutorials.md'];
  expect(links.map((link) => resolves(packagePath('README.md'), link))).toEqual([true, false, false]);
});

test('the README leads to every page', () => {
  const readme = prose(packagePath('README.md'));
  expect(PAGES.filter((name) => name !== 'README.md' && !readme.includes(`](${name})`))).toEqual([]);
});

test('the pages that messages and comments name exist', () => {
  const ignore = ['**/node_modules', 'dist', '**/fixtures', '**/*.test.ts'];
  const sources = globSync(['**/*.{ts,tsx,mjs}', '*.{yml,yaml}', 'Dockerfile'], { cwd: packagePath(), ignore });
  const links = sources.flatMap(
    (name) => readFileSync(packagePath(name), 'utf8').match(/(?<![\w/])docs\/[\w/-]+\.md(#[\w-]+)?/g) ?? [],
  );
  expect(links).not.toEqual([]);
  expect(links.filter((link) => !resolves(packagePath('README.md'), link))).toEqual([]);
});
