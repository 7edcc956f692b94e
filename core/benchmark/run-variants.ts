import { attachedTo } from '@/core/connectors/attached';
import { LOADS, type Registry } from '@/core/connectors/connector';
import { READ_SKILL } from '@/core/tools/tool-source';
import type { Benchmark } from './benchmark';
import type { BenchmarkPrompt } from './prompt-schema';

/** What a command may set in place of the file's own. */
export type BenchmarkOverrides = Partial<
  Pick<Benchmark, 'models' | 'trials' | 'concurrency' | 'max_cost_usd' | 'baselines'>
>;

export interface Variant<Skill> {
  /** How it differs from the main run. */
  label: string;
  benchmark: Benchmark;
  skills: Skill[];
}

export function withOverrides(benchmark: Benchmark, overrides: BenchmarkOverrides): Benchmark {
  const models = [...new Set(overrides.models ?? benchmark.models)];
  const model = models[0] ?? benchmark.model;
  return {
    ...benchmark,
    model,
    models,
    // One judge for every model, or each would grade its own answers.
    judge_model: benchmark.judge_model ?? model,
    trials: overrides.trials ?? benchmark.trials,
    concurrency: overrides.concurrency ?? benchmark.concurrency,
    max_cost_usd: overrides.max_cost_usd ?? benchmark.max_cost_usd,
    baselines: [...new Set(overrides.baselines ?? benchmark.baselines)],
  };
}

/** Asked to load a skill that it does not have, a baseline would score 0 however well it answered. */
export function withoutSkillChecks(prompt: BenchmarkPrompt): BenchmarkPrompt {
  const asserts = prompt.asserts.filter((assertion) => {
    const tools = 'tools' in assertion ? assertion.tools : ['tool' in assertion ? assertion.tool : undefined];
    return assertion.type !== 'skill_loaded' && !tools.includes(READ_SKILL);
  });
  return { ...prompt, asserts };
}

/**
 * The runs that go beside the main one, each differing from it in one thing. `otherVersions[i]` are the versions to
 * try in place of `skills[i]`.
 */
export function siblingsOf<Skill extends { id: string; name: string; version: number | null }>(
  benchmark: Benchmark,
  skills: Skill[],
  otherVersions: Skill[][],
  registry: Registry,
): Variant<Skill>[] {
  const variants: Variant<Skill>[] = [];
  for (const model of benchmark.models.slice(1))
    variants.push({ label: model, benchmark: { ...benchmark, model }, skills });
  for (const [index, versions] of otherVersions.entries()) {
    const distinct = new Map(versions.map((skill) => [skill.id, skill]));
    distinct.delete(skills[index]?.id ?? '');
    for (const skill of distinct.values()) {
      variants.push({ label: `${skill.name} v${skill.version}`, benchmark, skills: skills.with(index, skill) });
    }
  }
  if (benchmark.baselines.includes('no_skills')) {
    const prompts = benchmark.prompts.map(withoutSkillChecks);
    variants.push({ label: 'no skills', benchmark: { ...benchmark, prompts }, skills: [] });
  }
  for (const connector_load of LOADS.filter((load) => benchmark.baselines.includes(load))) {
    // Where every connector loads that way already, the main run is this baseline.
    if (attachedTo(benchmark, registry).every(({ load }) => load === connector_load)) continue;
    variants.push({ label: `${connector_load} connectors`, benchmark: { ...benchmark, connector_load }, skills });
  }
  if (benchmark.baselines.includes('no_connectors')) {
    variants.push({ label: 'no connectors', benchmark: { ...benchmark, connectors: [] }, skills });
  }
  return variants;
}
