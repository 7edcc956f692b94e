import { basename, dirname } from 'node:path';
import { shownPath } from '@/adapters/files/shown-path';
import { type TokenCounter, tokenCounter } from '@/core/count-tokens';
import { groupBy } from '@/core/group-by';
import type { LintFinding } from '@/core/skills/lint/finding';
import { lintSkill, nameClash, unreadable } from '@/core/skills/lint/lint-skill';
import { ADVISED_LINES, ADVISED_TOKENS } from '@/core/skills/parse-skill';
import type { Change } from './read-change';
import type { FoundSkill, Repository } from './read-repository';

export interface CheckedFinding extends LintFinding {
  file: string;
  /** The base commit does not have it. Only a new error fails the check. */
  is_new: boolean;
}

/** A text has no more tokens than bytes, so most skills need no tokenizer, which is slow to load. */
async function counterFor(text: string): Promise<TokenCounter> {
  const isShort = Buffer.byteLength(text) <= ADVISED_TOKENS && text.split(/\r\n?|\n/).length <= ADVISED_LINES;
  return isShort ? () => 0 : tokenCounter();
}

/** Agents have keys of their own, such as Claude Code's `argument-hint`, so an unknown key fails no check. */
async function findingsOf(
  { snapshot, problem, path }: FoundSkill,
  isUntouched: boolean = false,
): Promise<LintFinding[]> {
  if (snapshot === null) return [unreadable(problem ?? '')];
  return lintSkill(snapshot, path, isUntouched ? null : await counterFor(snapshot.text)).map((finding) =>
    finding.rule === 'unknown-key' ? { ...finding, severity: 'warning' } : finding,
  );
}

/** Stays the same when lines move, a count changes, or a skill that breaks a rule as a whole is renamed. */
function keyOf({ rule, severity, message }: LintFinding): string {
  return `${rule} ${severity} ${/^(?:name-|frontmatter-yaml)/.test(rule) ? '' : message.replace(/\d[\d,]*/g, '')}`;
}

/** Skills are listed together if they lie in the same `skills` folder. Each plugin and each agent has its own. */
function listingOf(path: string): string {
  for (let folder = dirname(dirname(path)); folder !== dirname(folder); folder = dirname(folder))
    if (basename(folder) === 'skills') return folder;
  return dirname(dirname(path));
}

/** The errors of the selected skills, and the warnings that the change brings. */
export async function lintChange({ skills }: Repository, change: Change | null): Promise<CheckedFinding[]> {
  const namesakes = groupBy(skills, ({ path, snapshot }) => `${listingOf(path)}\0${snapshot?.name}`);
  const earlierOf = (skill: FoundSkill): FoundSkill | null | undefined =>
    change && (change.earlierSkills.has(skill.path) ? change.earlierSkills.get(skill.path) : skill);
  const hadName = (skill: FoundSkill): boolean => earlierOf(skill)?.snapshot?.name === skill.snapshot?.name;

  const found: CheckedFinding[] = [];
  for (const skill of skills.filter(({ selected }) => selected)) {
    const { path, snapshot } = skill;
    const file = shownPath(path);
    const earlier = earlierOf(skill);
    const findings = await findingsOf(skill, earlier === skill);
    const before = (earlier === skill ? findings : earlier ? await findingsOf(earlier) : []).map(keyOf);
    for (const finding of findings) {
      const at = before.indexOf(keyOf(finding));
      if (at >= 0) before.splice(at, 1);
      if (at < 0 || finding.severity === 'error') found.push({ file, ...finding, is_new: at < 0 });
    }
    const group = namesakes.get(`${listingOf(path)}\0${snapshot?.name}`) ?? [];
    const first = group.find(hadName) ?? group[0];
    if (snapshot && first?.snapshot && first.snapshot.hash !== snapshot.hash)
      found.push({ file, ...nameClash(snapshot, shownPath(first.path)), is_new: !hadName(skill) });
  }
  return found;
}
