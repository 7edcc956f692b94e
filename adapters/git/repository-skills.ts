import { isAbsolute, join, posix } from 'node:path';
import pLimit from 'p-limit';
import type { TreeEntry } from '@/adapters/files/file-tree';
import { shownPath } from '@/adapters/files/shown-path';
import { SkillgaugeError } from '@/core/errors';
import { formatBytes, formatCount } from '@/core/format/number';
import { LIMITS } from '@/core/limits';
import type { SkillFile } from '@/core/skills/skill';
import { SKILL_FILE } from '@/core/skills/skill-file';
import { commitTree, LINK_MODE, listObjects } from './commit-tree';
import type { FetchedCommit } from './fetch-commit';

export interface Repository {
  /** The folders that hold a skill, those in dot-folders last; `.` is the root. */
  folders: string[];
  /** A skill's files less dotfiles and submodules, with a copy in place of each link. Throws if a link leads outside. */
  filesOf(folder: string): Promise<SkillFile[]>;
}

function skillFolders(paths: string[]): string[] {
  const all = new Set(
    paths.filter((path) => posix.basename(path) === SKILL_FILE && !path.includes('node_modules/')).map(posix.dirname),
  );
  const isNested = (folder: string): boolean => {
    const parent = posix.dirname(folder);
    return parent !== '.' && parent !== folder && (all.has(parent) || isNested(parent));
  };
  return [...all].filter((folder) => !isNested(folder)).sort((a, b) => +/^\.[^/]/.test(a) - +/^\.[^/]/.test(b));
}

export async function openRepository({ root, commit }: FetchedCommit): Promise<Repository> {
  const objects = await listObjects(root, commit, ['-r']);
  const tree = commitTree(root, commit, commit);

  async function filesOf(folder: string): Promise<SkillFile[]> {
    const found: Array<{ path: string; entry: TreeEntry }> = [];
    let [count, bytes] = [0, 0];
    async function walk(inRepository: string, inSkill: string, above: string[]): Promise<void> {
      const entry = await tree.find(join(root, inRepository));
      const refuse = (reason: string): SkillgaugeError => new SkillgaugeError('invalid', `${inRepository} ${reason}.`);
      if (entry === null && objects.get(inRepository)?.mode !== LINK_MODE) return;
      // Only what the commit holds has an id: the rest was found on this disk.
      const real = entry && 'id' in entry ? shownPath(entry.real, root) : null;
      if (entry === null || real === null || isAbsolute(real))
        throw refuse('is a link that leads outside the repository, or to nothing');
      bytes += entry.size;
      if (++count > LIMITS.skillFolderFiles || bytes > LIMITS.skillFolderBytes) {
        throw refuse(
          `takes the skill over the limit of ${formatCount(LIMITS.skillFolderFiles)} files or ${formatBytes(LIMITS.skillFolderBytes)}`,
        );
      }
      if (entry.kind === 'file') return void found.push({ path: inSkill, entry });
      if (above.includes(real)) throw refuse('is a link that leads in a circle');
      for (const name of (await tree.list(entry)).filter((name) => !name.startsWith('.'))) {
        if (/[/\\]/.test(name)) throw refuse(`holds a file with a slash in its name, "${name}"`);
        await walk(posix.join(real, name), posix.join(inSkill, name), [...above, real]);
      }
    }
    await walk(folder, '', []);
    return pLimit(8).map(found, async ({ path, entry }) => ({
      path,
      content: await tree.read(entry),
      executable: entry.executable,
    }));
  }

  return { folders: skillFolders([...objects.keys()]), filesOf };
}
