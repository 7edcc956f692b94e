import { expect, it } from 'vitest';
import { folderNamed, projectOfFolder, repositoryName } from './checkout';

it.each([
  '/home/dev/shop/',
  'C:\\src\\shop\\.worktrees\\3',
  '/home/dev/code/shop/.claude/worktrees/calm-otter/api',
  '/home/dev/code/shop.worktrees/fix',
  '/home/dev/code/shop-worktrees/fix',
  '/home/dev/shop/worktrees/fix',
  '/Users/dev/.cursor/worktrees/shop/abc',
  '/Users/dev/.codex/worktrees/1a2b/shop',
  '/Users/dev/conductor/workspaces/shop/lisbon',
  '/Users/dev/Projects/wt/shop/fix',
])('takes %s for the repository shop', (folder) => {
  expect(projectOfFolder(folder)).toBe('shop');
});

it.each([
  'git@example.com:team/shop.git',
  'https://dev:secret@example.com/team/shop/?token=secret',
  'ssh://git@example.com:22/team/shop.git/',
  'example.com:shop',
  '/srv/shop/.git',
])('names the remote %s shop', (remote) => {
  expect(repositoryName(remote)).toBe('shop');
});

it('finds a folder by its name in absolute paths alone', () => {
  const texts = ['/home/dev/shop/.worktrees/3/a.ts', 'see https://example.com/pull/3 and docs/3/b', 'C:\\src\\api\\c'];
  const found = (name) => folderNamed(name, [JSON.stringify(texts)]);
  expect(['3', 'api', 'docs'].map(found)).toEqual(['/home/dev/shop/.worktrees/3', 'C:/src/api', undefined]);
});
