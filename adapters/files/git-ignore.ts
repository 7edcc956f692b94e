import { dirname, join, relative, sep } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import type { FileTree } from './file-tree';

/** The patterns of one ignore file, and the folder that they are relative to. */
export interface IgnoreRules {
  folder: string;
  patterns: Ignore;
}

export async function rulesIn(tree: FileTree, folder: string, file: string = '.gitignore'): Promise<IgnoreRules[]> {
  const entry = await tree.find(join(folder, file));
  if (entry?.kind !== 'file') return [];
  return [{ folder, patterns: ignore({ ignorecase: false }).add(new TextDecoder().decode(await tree.read(entry))) }];
}

/**
 * The rules that a folder inherits, outermost first. Rules that ignore the folder as a whole are passed over:
 * whoever names such a skill means to use it.
 */
export async function rulesAbove(tree: FileTree, folder: string): Promise<IgnoreRules[]> {
  const rules: IgnoreRules[] = [];
  let current = folder;
  while (dirname(current) !== current && (await tree.find(join(current, '.git'))) === null) {
    current = dirname(current);
    rules.unshift(...(await rulesIn(tree, current)));
  }
  rules.unshift(...(await rulesIn(tree, current, '.git/info/exclude')));
  return rules.filter((rule) => rule.folder === folder || !isIgnored([rule], folder, 'folder'));
}

/** Rules that match at least every file on which two states of an ignore file differ. */
export async function differingRules(before: FileTree, after: FileTree, file: string): Promise<IgnoreRules> {
  async function linesIn(tree: FileTree): Promise<string[]> {
    const entry = await tree.find(file);
    return entry?.kind === 'file' ? new TextDecoder().decode(await tree.read(entry)).split(/\r?\n/) : [];
  }
  const [old, current] = [await linesIn(before), await linesIn(after)];
  // An exception's place among the other lines matters too.
  const lines = [...old, ...current].filter(
    (line) => line.startsWith('!') || !(old.includes(line) && current.includes(line)),
  );
  const patterns = ignore({ ignorecase: false }).add(lines.map((line) => line.replace(/^!/, '')));
  return { folder: dirname(file), patterns };
}

export function isIgnored(rules: IgnoreRules[], path: string, kind: 'file' | 'folder'): boolean {
  return rules.reduce((ignored, { folder, patterns }) => {
    const verdict = patterns.test(relative(folder, path).replaceAll(sep, '/') + (kind === 'folder' ? '/' : ''));
    return verdict.ignored || (ignored && !verdict.unignored);
  }, false);
}
