import { resolve } from 'node:path';
import { diskTree } from '@/adapters/files/file-tree';
import { findSkillsIn } from '@/adapters/files/find-skills';
import { shownPath } from '@/adapters/files/shown-path';
import { type LocatedSkill, readSkill } from '@/adapters/files/skill-folder';
import type { Actor } from '@/core/access/actor';
import { tokenCounter } from '@/core/count-tokens';
import { messageOf } from '@/core/errors';
import type { LintFinding } from '@/core/skills/lint/finding';
import { lintSkill, nameClash, unreadable } from '@/core/skills/lint/lint-skill';
import { authorizeAdmin } from '@/services/authorize';

export interface LintReport {
  skills: number;
  errors: number;
  warnings: number;
  findings: Array<{ file: string } & LintFinding>;
}

/** Checks every skill at or below the paths. It stores nothing and needs no database. */
export async function lintSkills(actor: Actor, paths: string[]): Promise<LintReport> {
  authorizeAdmin(actor, 'read files of this machine');
  const [files, count] = await Promise.all([findSkillsIn(paths), tokenCounter()]);
  const named = new Map<string, LocatedSkill>();
  const lintFile = async (file: string): Promise<LintFinding[]> => {
    const skill = await readSkill(diskTree, file);
    const first = named.get(skill.snapshot.name) ?? skill;
    named.set(skill.snapshot.name, first);
    // A copy, as for a second agent, is no clash.
    const clash = first.snapshot.hash === skill.snapshot.hash ? [] : [nameClash(skill.snapshot, shownPath(first.path))];
    return [...clash, ...lintSkill(skill.snapshot, skill.path, count)];
  };

  const found: LintReport['findings'][] = [];
  for (const file of files) {
    const findings = await lintFile(file).catch((cause: Error) => [unreadable(messageOf(cause.cause ?? cause))]);
    found.push(findings.map((finding) => ({ file: shownPath(resolve(file)), ...finding })));
  }
  const findings = found.flat();
  const errors = findings.filter(({ severity }) => severity === 'error').length;
  return { skills: files.length, errors, warnings: findings.length - errors, findings };
}
