import { resolve } from 'node:path';
import { diskTree } from '@/adapters/files/file-tree';
import { findSkillsIn } from '@/adapters/files/find-skills';
import { shownPath } from '@/adapters/files/shown-path';
import { type LocatedSkill, readSkill } from '@/adapters/files/skill-folder';
import type { Actor } from '@/core/access/actor';
import { tokenCounter } from '@/core/count-tokens';
import { messageOf } from '@/core/errors';
import { error, type LintFinding } from '@/core/skills/lint/finding';
import { lintSkill } from '@/core/skills/lint/lint-skill';
import { authorizeAdmin } from '@/services/authorize';

export interface LintReport {
  skills: number;
  errors: number;
  warnings: number;
  findings: Array<{ file: string } & LintFinding>;
}

/** A copy, as for a second agent, is no clash. */
function nameClash({ snapshot }: LocatedSkill, first: LocatedSkill): LintFinding[] {
  if (first.snapshot.hash === snapshot.hash) return [];
  const line = snapshot.text.split('\n').findIndex((text) => text.startsWith('name:')) + 1 || 1;
  const message = `${shownPath(first.path)} has the same name, "${snapshot.name}", and an agent sees only one of them.`;
  return [error('duplicate-name', line, message, 'Rename one of them, and its folder.')];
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
    return [...nameClash(skill, first), ...lintSkill(skill.snapshot, skill.path, count)];
  };

  const found: LintReport['findings'][] = [];
  for (const file of files) {
    const findings = await lintFile(file).catch((cause: Error) => [
      error('unreadable', 1, messageOf(cause.cause ?? cause), 'Correct this, then lint again.'),
    ]);
    found.push(findings.map((finding) => ({ file: shownPath(resolve(file)), ...finding })));
  }
  const findings = found.flat();
  const errors = findings.filter(({ severity }) => severity === 'error').length;
  return { skills: files.length, errors, warnings: findings.length - errors, findings };
}
