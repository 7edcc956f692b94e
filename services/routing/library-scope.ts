import { resolve } from 'node:path';
import { workspaceRoot } from '@/adapters/env';
import type { Actor } from '@/core/access/actor';
import { isSkillgaugeError, messageOf } from '@/core/errors';
import { probesOf } from '@/core/routing/expected-route';
import type { Candidate, Probe } from '@/core/routing/routing';
import { parseSkill } from '@/core/skills/parse-skill';
import type { SkillSummary } from '@/core/skills/views';
import { findOwnedBenchmarks } from '@/services/access/file-owners';
import { listSkills } from '@/services/skills/list-skills';
import { fileOf, pathOnDisk } from '@/services/skills/place-skill';
import { maskedScope, readSubject, type Scope } from './benchmark-scope';
import { withLearnedExamples } from './learned-examples';

/**
 * The skills that an agent could be offered. That leaves out one whose file was deleted or renamed, and counts a file
 * once, by its own name if possible, whatever else benchmarks have called it.
 */
async function offeredSkills(actor: Actor, team: string): Promise<SkillSummary[]> {
  const byFile = new Map<string, SkillSummary>();
  for (const skill of await listSkills(actor, { team })) {
    // Clients leave out the description of a skill that they load, and routing is all about it.
    if (skill.seen_in_traffic) continue;
    const file = await fileOf(actor, skill);
    const key = pathOnDisk(skill) ?? skill.name;
    if (!file.gone && (!byFile.has(key) || file.name === skill.name)) byFile.set(key, skill);
  }
  return [...byFile.values()];
}

/** A team's current skills, with the prompts and examples of every benchmark in the workspace that uses one of them. */
export async function libraryScope(actor: Actor, team: string): Promise<Scope> {
  const offered = await offeredSkills(actor, team);
  const skills = new Map<string, Candidate>();
  for (const { name, description } of offered) skills.set(name, { name, kind: 'skill', description, examples: [] });
  const nameAt = new Map(offered.map((skill) => [pathOnDisk(skill), skill.name]));
  const probes = new Map<string, Probe>();
  const warnings: string[] = [];
  for (const { path, owner } of skills.size > 0 ? await findOwnedBenchmarks() : []) {
    if ((owner ?? team) !== team) continue;
    const subject = await readSubject(actor, team, resolve(workspaceRoot(), path)).catch((error: unknown) => {
      if (isSkillgaugeError(error) && error.code === 'forbidden') return;
      warnings.push(`A benchmark's prompts are left out. ${messageOf(error)}`);
    });
    const own = subject?.skills.map(({ name }, at) => skills.get(nameAt.get(subject.paths[at] ?? '') ?? name));
    if (!subject || !own?.some(Boolean)) continue;
    const known = new Map(offered.map(({ name }) => [name, name]));
    for (const [at, { name, text }] of subject.skills.entries()) {
      const skill = own[at];
      if (!skill) continue;
      known.set(name, skill.name);
      skill.examples = skill.examples.concat(subject.benchmark.skills[at]?.examples ?? []);
      skill.body ??= parseSkill(text, name).body;
    }
    for (const { text, expected } of probesOf(subject.benchmark, subject.skills, known))
      if (!probes.get(text)?.expected) probes.set(text, { text, expected });
  }
  const candidates = await withLearnedExamples(actor, team, [...skills.values()]);
  return maskedScope({ team, candidates, probes: [...probes.values()], warnings });
}
