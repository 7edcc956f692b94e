import { type AgentChoice, agentLabel, isBuiltin } from '@/core/agents/agent-choice';
import { attachedTo } from '@/core/benchmarks/attached';
import { type Benchmark, TOOL_SECONDS } from '@/core/benchmarks/benchmark';
import type { BenchmarkPrompt } from '@/core/benchmarks/prompt-schema';
import { LOADS, type Load, type Registry } from '@/core/connectors/connector';
import { READ_SKILL } from '@/core/records/tool-names';

/** What a command may set in place of the file's own. */
export type BenchmarkOverrides = Partial<
  Pick<
    Benchmark,
    'models' | 'agents' | 'shell' | 'trials' | 'concurrency' | 'max_cost_usd' | 'baselines' | 'sibling_skills'
  >
>;

/** Who works on a run's prompts, and with which model. */
export interface Pairing {
  agent: AgentChoice;
  model: string;
}

export interface Variant<Skill> {
  /** How it differs from the main run. */
  label: string;
  benchmark: Benchmark;
  skills: Skill[];
  /** The label of the variant that it is compared with, in place of the main run. */
  baseline?: string;
}

export function withOverrides(benchmark: Benchmark, overrides: BenchmarkOverrides): Benchmark {
  const models = [...new Set(overrides.models ?? benchmark.models)];
  const model = models[0] ?? benchmark.model;
  const named = overrides.agents ?? [benchmark.agent ?? [], benchmark.agents ?? []].flat();
  const agents = [...new Map(named.map((agent) => [JSON.stringify(agent), agent])).values()];
  return {
    ...benchmark,
    model,
    models,
    ...(agents.length > 0 && { agent: agents[0], agents }),
    shell: overrides.shell ?? benchmark.shell,
    ...(overrides.shell &&
      benchmark.tool_timeout_seconds === TOOL_SECONDS.usual && { tool_timeout_seconds: TOOL_SECONDS.shell }),
    // One judge for every model, or each would grade its own answers.
    judge_model: benchmark.judge_model ?? model,
    trials: overrides.trials ?? benchmark.trials,
    concurrency: overrides.concurrency ?? benchmark.concurrency,
    max_cost_usd: overrides.max_cost_usd ?? benchmark.max_cost_usd,
    baselines: [...new Set(overrides.baselines ?? benchmark.baselines)],
    ...(overrides.sibling_skills && { sibling_skills: overrides.sibling_skills }),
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

/** A program is offered every tool that is not behind `run_code`, and decides for itself when to load it. */
function loadFor(benchmark: Benchmark, load: Load): Load {
  return load === 'deferred' && !isBuiltin(benchmark) ? 'eager' : load;
}

/** How each connector of a run loads, by name. */
export function connectorLoads(benchmark: Benchmark, registry: Registry): Record<string, Load> {
  return Object.fromEntries(attachedTo(benchmark, registry).map(({ name, load }) => [name, loadFor(benchmark, load)]));
}

export function loadLabel(load: Load): string {
  return `${load} connectors`;
}

/** The shortest label that tells a pairing from the others. */
export function pairingLabel({ agent, model }: Pairing, all: Pairing[]): string {
  const own = all.filter((other) => other.agent === agent);
  if (own.length === all.length) return model;
  const label = agentLabel(agent);
  const sameLabel = [...new Set(all.map((other) => other.agent))].filter((other) => agentLabel(other) === label);
  const name = sameLabel.length > 1 ? `${label} #${sameLabel.indexOf(agent) + 1}` : label;
  return own.length > 1 ? `${name} on ${model}` : name;
}

/**
 * The runs that go beside the main one, each differing from it in one thing. `otherVersions[i]` are the versions to
 * try in place of `skills[i]`, and `pairings` begin with the main run's.
 */
export function siblingsOf<Skill extends { id: string; name: string; version: number | null }>(
  benchmark: Benchmark,
  skills: Skill[],
  otherVersions: Skill[][],
  registry: Registry,
  pairings: Pairing[],
): Variant<Skill>[] {
  const variants: Variant<Skill>[] = [];
  const others = pairings.slice(1).map((pairing) => ({ ...pairing, label: pairingLabel(pairing, pairings) }));
  for (const { label, ...pairing } of others) variants.push({ label, benchmark: { ...benchmark, ...pairing }, skills });
  for (const [index, versions] of otherVersions.entries()) {
    const distinct = new Map(versions.map((skill) => [skill.id, skill]));
    distinct.delete(skills[index]?.id ?? '');
    for (const skill of distinct.values()) {
      const label = skill.version === null ? `another version of ${skill.name}` : `${skill.name} v${skill.version}`;
      variants.push({ label, benchmark, skills: skills.with(index, skill) });
    }
  }
  // With no skill there is none to choose.
  const tasks = benchmark.prompts.filter(({ routing_only }) => !routing_only);
  if (benchmark.baselines.includes('no_skills') && tasks.length > 0) {
    const prompts = tasks.map(withoutSkillChecks);
    variants.push({ label: 'no skills', benchmark: { ...benchmark, prompts }, skills: [] });
    // Each further agent gets its own, on its first model.
    for (const { label, ...pairing } of others) {
      const isFirstModel = pairings.find(({ agent }) => agent === pairing.agent)?.model === pairing.model;
      if (!isFirstModel || pairing.agent === pairings[0]?.agent) continue;
      const without = { ...benchmark, ...pairing, prompts };
      variants.push({ label: `${label}, no skills`, benchmark: without, skills: [], baseline: label });
    }
  }
  const asked = new Set(
    LOADS.filter((load) => benchmark.baselines.includes(load)).map((load) => loadFor(benchmark, load)),
  );
  for (const connector_load of asked) {
    // Where every connector loads that way already, the main run is this baseline.
    if (Object.values(connectorLoads(benchmark, registry)).every((load) => load === connector_load)) continue;
    variants.push({ label: loadLabel(connector_load), benchmark: { ...benchmark, connector_load }, skills });
  }
  if (benchmark.baselines.includes('no_connectors')) {
    variants.push({ label: 'no connectors', benchmark: { ...benchmark, connectors: [] }, skills });
  }
  return variants;
}
