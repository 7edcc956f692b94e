// What a skill adds over no skill. A run without skills lacks all of its benchmark's, so only benchmarks with this one
// skill can tell.
import { readFile } from 'node:fs/promises';
import { basename, dirname, resolve } from 'node:path';
import { z } from 'zod';
import { workspaceRoot } from '@/adapters/env';
import { isWithin } from '@/adapters/files/containment';
import { findBenchmarkFiles } from '@/adapters/files/workspace-benchmarks';
import type { Actor } from '@/core/access/actor';
import { AGENT_NAMES, BUILTIN } from '@/core/agents/agent-choice';
import type { Benchmark } from '@/core/benchmarks/benchmark';
import { type SkillGain, skillGain } from '@/core/comparisons/skill-gain';
import { isSkillgaugeError, SkillgaugeError } from '@/core/errors';
import { label } from '@/core/input-fields';
import { parseInput } from '@/core/parse-input';
import { capToOffer, type Estimate } from '@/core/runs/estimate';
import type { RunStatus } from '@/core/runs/run';
import { type BenchmarkOverrides, withOverrides } from '@/core/runs/run-variants';
import type { Sides } from '@/core/runs/sides';
import type { SkillVersion } from '@/core/skills/skill';
import { skillRoot } from '@/core/skills/skill-file';
import { pg } from '@/db/client';
import { authorize } from '@/services/authorize';
import { benchmarkIdOfFile } from '@/services/benchmarks/ensure-benchmark';
import { benchmarkToRun, readBenchmarkFor, visibleBenchmark } from '@/services/benchmarks/owned-benchmark';
import { estimateTrials } from '@/services/runs/estimate-cost';
import { loadTrials } from '@/services/runs/load-trials';
import { pairingsOf, planRuns } from '@/services/runs/plan-runs';
import { queueRunSchema } from '@/services/runs/queue-run';
import { dispatchGroup } from '@/services/runs/ready-runs';
import { checkoutPath } from '@/services/skills/checkout';

export interface AgentGain extends SkillGain {
  agent: string;
  model: string;
  runs: Sides<string>;
  /** Its tests were a draft's, which nobody may have read. */
  drafted: boolean;
  measured_at: Date;
}

export interface SkillGains {
  /** The latest for each agent and model. */
  gains: AgentGain[];
  /** The latest measurement, if it is under way or has stopped early. */
  unfinished: { id: string; status: RunStatus; stop_message: string | null } | null;
}

interface PairRow extends Sides<string>, Pick<AgentGain, 'agent' | 'model' | 'drafted' | 'measured_at'> {
  /** Of the first of the two runs that is not complete. */
  unfinished: SkillGains['unfinished'];
}

const PAIRS_SEARCHED = 200;

export async function getSkillGains(
  actor: Actor,
  { team, id }: Pick<SkillVersion, 'team' | 'id'>,
): Promise<SkillGains> {
  authorize(actor, 'read', team);
  const pairs = await pg()<PairRow[]>`
    select bare.id as baseline, own.id as candidate, coalesce(own.agent, ${BUILTIN}) as agent, own.model,
      own.purpose = 'draft' as drafted, own.created_at as measured_at,
      (select jsonb_build_object('id', id, 'status', status, 'stop_message', stop_message) from runs
        where id in (own.id, bare.id) and status <> 'complete' order by created_at limit 1) as unfinished
    from runs own join runs bare on bare.group_id = own.group_id and bare.baseline_id = own.id and bare.skills = '[]'
    where own.team = ${team} and own.purpose in ('benchmark', 'draft') and bare.variant like '%no skills'
      and jsonb_array_length(own.skills) = 1 and own.skills->0->>'version_id' = ${id}
    order by own.created_at desc limit ${PAIRS_SEARCHED}`;
  const gains: AgentGain[] = [];
  for (const { baseline, candidate, unfinished, ...setup } of pairs) {
    if (unfinished || gains.some(({ agent, model }) => agent === setup.agent && model === setup.model)) continue;
    const gain = skillGain({ baseline: await loadTrials(baseline), candidate: await loadTrials(candidate) });
    if (gain) gains.push({ ...setup, ...gain, runs: { baseline, candidate } });
  }
  const unfinished = pairs.find(({ drafted }) => !drafted)?.unfinished ?? null;
  return { gains: gains.sort((a, b) => a.agent.localeCompare(b.agent) || a.model.localeCompare(b.model)), unfinished };
}

export interface SkillBenchmark {
  /** Relative to the workspace. */
  path: string;
  /** It has this skill alone, and tasks, so that a run without skills tells what the skill adds. */
  can_measure: boolean;
}

function canMeasure({ skills, prompts }: Benchmark): boolean {
  return skills.length === 1 && prompts.some(({ routing_only }) => !routing_only);
}

/** The workspace's benchmarks that list a skill. Those beside it count in a dot folder too, such as `.claude/skills`. */
export async function benchmarksOfSkill(
  actor: Actor,
  skill: { team: string; name: string },
): Promise<SkillBenchmark[]> {
  const own = await checkoutPath(actor, skill);
  if (own === null) return [];
  const [root, folder] = [workspaceRoot(), dirname(own)];
  const paths = new Set(
    [...(await findBenchmarkFiles(folder)), ...(await findBenchmarkFiles())].map(({ path }) => path),
  );
  const found: SkillBenchmark[] = [];
  for (const path of paths) {
    // Reading a benchmark reads all its skills, so one that cannot name this skill is passed over.
    const file = resolve(root, path);
    if (!isWithin(file, folder) && !(await readFile(file, 'utf8').catch(() => '')).includes(basename(skillRoot(own))))
      continue;
    try {
      const { benchmark, skills } = await readBenchmarkFor(actor, skill.team, await visibleBenchmark(actor, path));
      if (!skills.some((listed) => listed.path === own)) continue;
      found.push({ path, can_measure: canMeasure(benchmark) });
    } catch (error) {
      if (!isSkillgaugeError(error)) throw error;
    }
  }
  return found;
}

const measureSchema = queueRunSchema.pick({ benchmark: true, team: true, trials: true, max_cost_usd: true }).extend({
  agent: z.enum(AGENT_NAMES).optional(),
  model: label.optional(),
});

export type MeasureRequest = z.input<typeof measureSchema>;

interface Measurement {
  file: string;
  team: string;
  overrides: BenchmarkOverrides;
  benchmark: Benchmark;
}

async function planMeasurement(actor: Actor, input: MeasureRequest): Promise<Measurement> {
  const { benchmark: path, team: named, agent, model, ...limits } = parseInput(measureSchema, input);
  const { file, team } = await benchmarkToRun(actor, path, named);
  const { benchmark } = await readBenchmarkFor(actor, team, file);
  if (!canMeasure(benchmark))
    throw new SkillgaugeError(
      'invalid',
      `${path} cannot tell what one skill adds. That takes tasks, and a single skill.`,
    );
  const [pairing] = await pairingsOf(
    withOverrides(benchmark, { agents: agent && [agent], models: model ? [model] : undefined }),
  );
  const setup = pairing && { agents: [pairing.agent], models: [pairing.model] };
  const overrides: BenchmarkOverrides = { ...limits, ...setup, baselines: ['no_skills'] };
  return { file, team, overrides, benchmark: withOverrides(benchmark, overrides) };
}

/** For a benchmark that has never run, whose cost cannot be estimated. */
const FIRST_CAP_USD = 2;

export async function estimateMeasurement(actor: Actor, input: MeasureRequest): Promise<Estimate> {
  const { file, team, benchmark } = await planMeasurement(actor, input);
  const tasks = { ...benchmark, prompts: benchmark.prompts.filter(({ routing_only }) => !routing_only) };
  const parts = await estimateTrials(actor, await benchmarkIdOfFile(team, file), [
    { label: 'With the skill', benchmark },
    { label: 'Without it', benchmark: tasks, variant: 'no skills', without_skills: true },
  ]);
  return { parts, notes: [], cap_usd: capToOffer(parts, benchmark.max_cost_usd ?? FIRST_CAP_USD, 0), spent_usd: 0 };
}

/** Has the workers run a benchmark with its skill and without, on one agent and model. Gives the first run's id. */
export async function queueMeasurement(actor: Actor, input: MeasureRequest): Promise<string> {
  const { file, team, overrides } = await planMeasurement(actor, input);
  const group = await planRuns(actor, { ...overrides, file, team, confirm: false, for_workers: true });
  await dispatchGroup(group);
  return group.main.id;
}
