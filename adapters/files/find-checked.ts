import { type Dirent, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { dataFolder } from '@/adapters/env';
import { EVALS_FILE, isBenchmarkFile, mayBeBenchmark } from '@/core/benchmarks/is-benchmark-file';
import { LIMITS } from '@/core/limits';
import { SKILL_FILE } from '@/core/skills/skill-file';
import { destination, isWithin } from './containment';
import { diskTree } from './file-tree';
import { type IgnoreRules, isIgnored, rulesIn } from './git-ignore';

const PASSED_OVER = new Set(['.git', 'node_modules']);
const USUAL_NAME = /^benchmark.*\.ya?ml$/;

/** Real paths. */
export interface FoundFiles {
  /** Of each SKILL.md. */
  skills: Set<string>;
  benchmarks: Set<string>;
}

export interface WorkTree {
  root: string;
  ignored: ReadonlySet<string>;
}

/** Whether the content of a file that nobody named is a benchmark's. A plugin's manifest can list prompts and skills too. */
export function holdsTests(name: string, content: Uint8Array): boolean {
  const bytes = Buffer.from(content.buffer, content.byteOffset, content.length);
  const mayHold = (): boolean =>
    bytes.includes('should_trigger') || (bytes.includes('prompts') && (/ml$/i.test(name) || bytes.includes('"model')));
  return name === EVALS_FILE || (mayHold() && isBenchmarkFile(name, content));
}

function isBenchmark(path: string, inSkill: boolean): boolean {
  const name = basename(path);
  // Whatever it holds, so that one in the wrong encoding, or with a misspelt key, is reported and not passed over.
  if (inSkill && USUAL_NAME.test(name)) return true;
  if (!mayBeBenchmark(name)) return false;
  try {
    return statSync(path).size > LIMITS.benchmarkBytes ? name === EVALS_FILE : holdsTests(name, readFileSync(path));
  } catch {
    return name === EVALS_FILE;
  }
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
  } catch {
    // Such as a database's volume that belongs to another account.
    return [];
  }
}

/**
 * The skills and benchmarks below a folder (a real path), dot-folders included. Left out are what git ignores, installed
 * packages, and repositories inside the work tree, such as submodules and other work trees.
 */
export async function findChecked(start: string, workTree: WorkTree | null): Promise<FoundFiles> {
  const found: FoundFiles = { skills: new Set(), benchmarks: new Set() };
  const visited = new Set([await destination(dataFolder())]);
  const links: string[] = [];

  async function walk(folder: string, inherited: IgnoreRules[], inSkill: boolean, isNamed: boolean): Promise<void> {
    if (visited.has(folder)) return;
    const entries = entriesOf(folder);
    const has = (name: string): boolean => entries.some((entry) => entry.name === name);
    if (!isNamed && (has('pyvenv.cfg') || (workTree !== null && has('.git')))) return;
    visited.add(folder);
    const rules = !workTree && has('.gitignore') ? [...inherited, ...(await rulesIn(diskTree, folder))] : inherited;
    const isKept = (path: string, kind: 'file' | 'folder'): boolean =>
      !workTree?.ignored.has(path) && !isIgnored(rules, path, kind);

    const file = join(folder, SKILL_FILE);
    const skill = !inSkill && has(SKILL_FILE) && isKept(file, 'file') ? await diskTree.find(file) : null;
    if (skill) found.skills.add(skill.real);
    // A SKILL.md inside a skill is one of its files. A repository that is a skill itself may still hold others.
    const hidesSkills = inSkill || (skill !== null && folder !== workTree?.root);
    for (const entry of entries) {
      const path = join(folder, entry.name);
      if (PASSED_OVER.has(entry.name)) continue;
      if (entry.isDirectory()) {
        if (isKept(path, 'folder')) await walk(path, rules, hidesSkills, false);
      } else if (entry.isSymbolicLink()) {
        if (!hidesSkills && isKept(path, 'file')) links.push(path);
      } else if (entry.isFile() && mayBeBenchmark(entry.name) && isKept(path, 'file')) {
        const besideSkill = skill !== null || (inSkill && basename(folder) === 'evals');
        if (isBenchmark(path, besideSkill)) found.benchmarks.add(path);
      }
    }
  }

  await walk(start, [], false, true);
  // Links come last, and are followed only where they lead to skills, so that one to a large tree costs nothing.
  for (const link of links) {
    const target = await diskTree.find(link);
    if (target?.kind === 'file' && isBenchmark(target.real, false)) found.benchmarks.add(target.real);
    if (target?.kind !== 'folder' || isWithin(dirname(link), target.real)) continue;
    const holdsSkills = basename(link) === 'skills' || (await diskTree.find(join(target.real, SKILL_FILE))) !== null;
    if (holdsSkills) await walk(target.real, [], false, true);
  }
  return found;
}
