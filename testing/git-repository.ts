import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { tempFolder } from './temp-folder';

type Files = Record<string, string | Uint8Array | { link: string }>;

export interface TestRepository {
  folder: string;
  git(...args: string[]): string;
  commit(files: Files, subject?: string): void;
}

export function gitIn(folder: string): TestRepository['git'] {
  const options = ['-C', folder, '-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  return (...args) => execFileSync('git', [...options, ...args], { encoding: 'utf8' }).trim();
}

/** Makes a folder a repository, with its files as they are on `main`. */
export function commitFolder(folder: string): void {
  const git = gitIn(folder);
  git('init', '--quiet', '--initial-branch=main');
  git('add', '--all');
  git('commit', '--quiet', '--message', 'First');
}

/** A new repository on this disk, with `first` as its first commit. */
export function gitRepository(first: Files): TestRepository {
  const folder = tempFolder();
  const git = gitIn(folder);
  const commit = (files: Files, subject: string = 'Change'): void => {
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      if (typeof content === 'object' && 'link' in content) symlinkSync(content.link, join(folder, path));
      else writeFileSync(join(folder, path), content);
    }
    git('add', '--all');
    git('commit', '--quiet', '--message', subject);
  };
  git('init', '--quiet', '--initial-branch=main');
  commit(first, 'First');
  return { folder, git, commit };
}

export function skillText(name: string, body: string = 'Do it.', description: string = `Handles ${name}.`): string {
  return `---\nname: ${name}\ndescription: ${description}\n---\n${body}\n`;
}
