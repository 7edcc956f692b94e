import { resolve } from 'node:path';
import { workspaceRoot } from '@/adapters/env';
import { findBenchmarkFiles } from '@/adapters/files/workspace-benchmarks';
import type { Actor } from '@/core/access/actor';
import { isSkillgaugeError, messageOf } from '@/core/errors';
import { expectedRoute } from '@/core/routing/expected-route';
import type { Candidate, Probe } from '@/core/routing/routing';
import { parseSkill } from '@/core/skills/parse-skill';
import { listSkills } from '@/services/skills/list-skills';
import { maskedScope, readSubject, type Scope, type Subject } from './benchmark-scope';
import { withLearnedExamples } from './learned-examples';

/** In a benchmark of one skill and no tools, a prompt is meant for that skill unless it says otherwise. */
function probesOf({ benchmark, skills }: Subject, names: ReadonlySet<string>): Probe[] {
  const alone = skills.length === 1 && benchmark.connectors.length === 0 ? (skills[0]?.name ?? null) : null;
  return benchmark.prompts
    .filter(({ route }) => route === undefined || names.has(route))
    .map((prompt) => {
      const declines = prompt.asserts.some(({ type }) => type === 'skill_not_loaded' || type === 'tool_not_called');
      return { text: prompt.text, expected: expectedRoute(prompt, names) ?? (declines ? null : alone) };
    });
}

/** A team's current skills, with the prompts and examples of every benchmark in the workspace that uses one of them. */
export async function libraryScope(actor: Actor, team: string): Promise<Scope> {
  const skills = new Map<string, Candidate>();
  for (const { name, description } of await listSkills(actor, { team }))
    skills.set(name, { name, kind: 'skill', description, examples: [] });
  const names = new Set(skills.keys());
  const probes = new Map<string, Probe>();
  const warnings: string[] = [];
  for (const { path, owner } of names.size > 0 ? await findBenchmarkFiles() : []) {
    if ((owner ?? team) !== team) continue;
    const subject = await readSubject(actor, team, resolve(workspaceRoot(), path)).catch((error: unknown) => {
      if (isSkillgaugeError(error) && error.code === 'forbidden') return;
      warnings.push(`A benchmark's prompts are left out. ${messageOf(error)}`);
    });
    if (!subject?.skills.some(({ name }) => names.has(name))) continue;
    for (const [at, { name, text }] of subject.skills.entries()) {
      const skill = skills.get(name);
      if (!skill) continue;
      skill.examples = skill.examples.concat(subject.benchmark.skills[at]?.examples ?? []);
      skill.body ??= parseSkill(text, name).body;
    }
    for (const probe of probesOf(subject, names)) if (!probes.get(probe.text)?.expected) probes.set(probe.text, probe);
  }
  const candidates = await withLearnedExamples(actor, team, [...skills.values()]);
  return maskedScope({ team, candidates, probes: [...probes.values()], warnings });
}
