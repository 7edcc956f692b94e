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

/** A new repository on this disk, with `first` as its first commit. */
export function gitRepository(first: Files): TestRepository {
  const folder = tempFolder();
  const git = (...args: string[]): string =>
    execFileSync('git', ['-C', folder, '-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], {
      encoding: 'utf8',
    }).trim();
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
