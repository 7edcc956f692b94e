import { dirname } from 'node:path';
import type { Actor } from '@/core/access/actor';
import type { Benchmark } from '@/core/benchmarks/benchmark';
import { expectedRoute } from '@/core/routing/expected-route';
import type { Candidate, Probe } from '@/core/routing/routing';
import { maskSecrets } from '@/core/secrets/mask';
import { parseSkill } from '@/core/skills/parse-skill';
import type { SkillSnapshot } from '@/core/skills/skill';
import { hashContent } from '@/core/skills/snapshot';
import { excerpt } from '@/core/text';
import type { ToolSpec } from '@/core/tools/tool-source';
import { readBenchmarkFor } from '@/services/benchmarks/owned-benchmark';
import { withLearnedExamples } from './learned-examples';

/** What is routed, and among what. */
export interface Scope {
  team: string;
  candidates: Candidate[];
  probes: Probe[];
  warnings: string[];
}

/** Routing shows these texts, and words from them. */
export function maskedScope({ team, candidates, probes, warnings }: Scope): Scope {
  return {
    team,
    candidates: candidates.map(({ description, examples, body, ...candidate }) => ({
      ...candidate,
      description: maskSecrets(description),
      examples: examples.map(maskSecrets),
      body: body && maskSecrets(body),
    })),
    probes: probes.map((probe) => ({ ...probe, text: maskSecrets(probe.text) })),
    warnings: warnings.map(maskSecrets),
  };
}

/** A benchmark, from its file or as a run pinned it. */
export interface Subject {
  benchmark: Benchmark;
  skills: SkillSnapshot[];
  folder: string;
}

/** `paths` are those of its skills' files. */
export async function readSubject(actor: Actor, team: string, file: string): Promise<Subject & { paths: string[] }> {
  const { benchmark, skills } = await readBenchmarkFor(actor, team, file);
  const paths = skills.map(({ path }) => path);
  return { benchmark, skills: skills.map(({ snapshot }) => snapshot), paths, folder: dirname(file) };
}

export function toolCandidate({ name, description }: ToolSpec): Candidate {
  return { name, kind: 'tool', description, examples: [] };
}

/** Changes whenever the model's answers could. */
export function listingHash({ benchmark }: Subject, { candidates }: Scope): string {
  return hashContent(JSON.stringify([benchmark.model, candidates.map(({ name, description }) => [name, description])]));
}

export async function benchmarkScope(
  actor: Actor,
  team: string,
  { benchmark, skills }: Subject,
  tools: Candidate[],
): Promise<Scope> {
  const own = skills.map(({ name, description, text }, at): Candidate => {
    const examples = benchmark.skills[at]?.examples ?? [];
    return { name, kind: 'skill', description, examples, body: parseSkill(text, name).body };
  });
  const skillNames = new Set(own.map(({ name }) => name));
  const candidates = [
    ...(await withLearnedExamples(actor, team, own)),
    ...tools.map((tool) => (skillNames.has(tool.name) ? { ...tool, name: `${tool.name} (tool)` } : tool)),
  ];
  const names = new Set(candidates.map(({ name }) => name));
  const unknown = new Set(benchmark.prompts.flatMap(({ route }) => (route && !names.has(route) ? route : [])));
  const warnings =
    unknown.size > 0 ? [`"route" names no skill or listed tool: ${excerpt([...unknown].join(', '), 300)}.`] : [];
  const probes = benchmark.prompts.map((prompt) => ({ text: prompt.text, expected: expectedRoute(prompt, names) }));
  return maskedScope({ team, candidates, probes, warnings });
}
