import { join, relative, sep } from 'node:path';
import { dataFolder } from '@/adapters/env';
import { EVALS_FILE, isBenchmarkFile } from '@/core/benchmark/is-benchmark-file';
import { SkillgaugeError } from '@/core/errors';
import { formatBytes, formatCount } from '@/core/format/number';
import { LIMITS } from '@/core/limits';
import { SETTINGS_FILE } from '@/core/settings/settings';
import type { SkillFile } from '@/core/skills/skill';
import { SKILL_FILE } from '@/core/skills/skill-file';
import { isBelow } from './containment';
import { diskTree, type FileTree, type TreeEntry } from './file-tree';
import { type IgnoreRules, isIgnored, rulesAbove, rulesIn } from './git-ignore';

interface Listed extends TreeEntry {
  name: string;
  /** Differs from `real` for a link. */
  path: string;
}

/** A skill's files other than its SKILL.md: no dotfiles, git-ignored files, benchmarks or links that lead elsewhere. */
export async function readOtherSkillFiles(tree: FileTree, root: TreeEntry): Promise<SkillFile[]> {
  const listed = await listFiles(tree, root);
  const contents = new Map<string, Uint8Array>();
  for (const file of listed.filter(({ path, real }) => path === real)) {
    const content = await tree.read(file);
    if (!isBenchmarkFile(file.name, content)) contents.set(file.real, content);
  }
  // A link counts only if its target does, so none can bring in a file from outside, or a hidden one.
  return listed.flatMap(({ path, real }) => {
    const content = contents.get(real);
    const inside = relative(root.real, path).replaceAll(sep, '/').normalize();
    return content === undefined || inside === SKILL_FILE ? [] : { path: inside, content };
  });
}

async function listFiles(tree: FileTree, root: TreeEntry): Promise<Listed[]> {
  // A skill may share its folder with the workspace, whose settings and data are no part of it.
  const leftOut = new Set([join(root.real, SETTINGS_FILE), (await diskTree.find(dataFolder()))?.real]);
  if (await tree.find(join(root.real, 'evals', EVALS_FILE))) leftOut.add(join(root.real, 'evals'));
  const files: Listed[] = [];
  let count = 0;
  let bytes = 0;

  async function walk(folder: TreeEntry, inherited: IgnoreRules[]): Promise<void> {
    const rules = [...inherited, ...(await rulesIn(tree, folder.real))];
    for (const name of await tree.list(folder)) {
      const path = join(folder.real, name);
      const entry = name.startsWith('.') || leftOut.has(path) ? null : await tree.find(path);
      if (entry === null || isIgnored(rules, path, entry.kind)) continue;
      if (++count > LIMITS.skillFolderFiles) throw overLimit(`${formatCount(LIMITS.skillFolderFiles)} files`);
      if (entry.kind === 'folder') {
        if (entry.real === path) await walk(entry, rules);
        continue;
      }
      if (isBelow(entry.real, root.real)) bytes += entry.size;
      if (bytes > LIMITS.skillFolderBytes) throw overLimit(formatBytes(LIMITS.skillFolderBytes));
      files.push({ ...entry, name, path });
    }
  }

  await walk(root, await rulesAbove(tree, root.real));
  return files;
}

function overLimit(limit: string): SkillgaugeError {
  return new SkillgaugeError(
    'too_large',
    `Everything beside a ${SKILL_FILE} is part of the skill, and this folder is over the limit of ${limit}. ` +
      'Move the skill into a folder of its own, or list the other files in .gitignore.',
  );
}
