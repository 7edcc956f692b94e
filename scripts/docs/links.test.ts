import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';
import { packagePath } from '@/adapters/package-files';
import { anchorOf } from './markdown';

const prose = (path: string): string => readFileSync(path, 'utf8').replace(/^ *```[\s\S]*?^ *```/gm, '');

function resolves(page: string, link: string): boolean {
  const [file, anchor] = link.split('#');
  const target = file ? join(dirname(page), file) : page;
  if (!existsSync(target)) return false;
  return !anchor || [...prose(target).matchAll(/^#+ (.*)/gm)].some(([, heading = '']) => anchorOf(heading) === anchor);
}

test.each(globSync(['*.md', 'docs/*.md'], { cwd: packagePath() }))('the links of %s lead somewhere', (name) => {
  const page = packagePath(name);
  const links = [...prose(page).matchAll(/\]\((?!\w+:)([^)\s]+)\)/g)].map(([, link = '']) => link);
  expect(links.filter((link) => !resolves(page, link))).toEqual([]);
});
