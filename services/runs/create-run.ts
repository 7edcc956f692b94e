import { randomUUID } from 'node:crypto';
import { sql } from 'drizzle-orm';
import { loadSettings } from '@/adapters/files/workspace';
import type { Actor } from '@/core/access/actor';
import { agentLabel } from '@/core/agents/agent-choice';
import type { Benchmark } from '@/core/benchmarks/benchmark';
import { idWithoutWords } from '@/core/benchmarks/prompt-schema';
import { SkillgaugeError } from '@/core/errors';
import { storableLabel } from '@/core/label';
import { pinsOf } from '@/core/runs/pins';
import type { Revision, RunPurpose, RunSkill } from '@/core/runs/run';
import { connectorLoads } from '@/core/runs/run-variants';
import { maskSecrets } from '@/core/secrets/mask';
import type { SkillVersion } from '@/core/skills/skill';
import { storableJson } from '@/core/text';
import { db } from '@/db/client';
import { runs } from '@/db/schema/runs';
import { authorize } from '@/services/authorize';
import { assertStillOpen } from '@/services/benchmarks/owned-benchmark';
import { ensureTeam } from '@/services/teams/ensure-team';
import { keepsUsageOnly } from '@/services/teams/usage-only';
import { loadSpec, RUN_COLUMNS, type RunRow, requireRunRow } from './run-rows';

export interface NewRun {
  team: string;
  /** With the run's own model, trials, prompts and cap filled in. */
  benchmark: Benchmark;
  /** One stored version for each of `benchmark.skills`, or none for the baseline without skills. */
  skills: Array<Pick<SkillVersion, 'id' | 'name' | 'version'>>;
  folder: string;
  revision?: Revision;
  text?: string;
  name?: string;
  benchmark_id?: string | null;
  purpose?: RunPurpose;
  /** Runs of one group share their spending cap. By default a run is alone in its own. */
  group_id?: string | null;
  variant?: string | null;
  /** The run to compare it with, in place of the benchmark's pinned baseline or previous run. */
  baseline_id?: string | null;
  /** The run whose replies its trials are given, for as long as their requests are the same. */
  replay_of?: string | null;
  /** What the user named, if `baseline_id` comes from that. A git ref may have given no baseline. */
  against?: string;
  source_ids?: string[] | null;
  confirm_flips?: boolean;
  for_workers?: boolean;
}

/** Such as `shop-20270102-0824-1f3a`: readable, in order of time, and unique by its end. */
export function defaultRunName(label: string | undefined, id: string): string {
  const minute = new Date().toISOString().slice(0, 16).replace(/[-:]/g, '').replace('T', '-');
  const name = `${(label ?? 'run').slice(0, 60).replace(/\s+/g, '-')}-${minute}-${id.slice(0, 6)}`;
  // A trial finds its run by name, so it would be lost if that were masked as a key, as `sk-learn-20270102…` is.
  return maskSecrets(name) === name ? name : name.replace('-', '.');
}

/** Stores a run as `queued`, with all that it needs pinned. Nothing is called or enqueued. */
export async function createRun(actor: Actor, run: NewRun): Promise<RunRow> {
  const { benchmark: given, skills, folder, revision, text = null, name: givenName, group_id, ...columns } = run;
  authorize(actor, 'change', run.team);
  await assertStillOpen(actor, run);
  await ensureTeam(run.team);
  const usageOnly = await keepsUsageOnly(run.team);
  const prompts = given.prompts.map((prompt) => (usageOnly ? { ...prompt, id: idWithoutWords(prompt.id) } : prompt));
  const benchmark = { ...given, prompts };
  const id = randomUUID();
  const name = storableLabel(givenName ?? defaultRunName(benchmark.name ?? benchmark.project, id));
  if (maskSecrets(name) !== name)
    throw new SkillgaugeError('invalid', "The run's name looks like a key, and would be masked. Choose another name.");
  const [row] = await db()
    .insert(runs)
    .values({
      ...columns,
      id,
      name,
      origin: 'executed',
      status: 'queued',
      group_id: group_id ?? id,
      project: benchmark.project && storableLabel(benchmark.project),
      model: storableLabel(benchmark.model),
      agent: storableLabel(maskSecrets(agentLabel(benchmark.agent))),
      skills: skills.map(({ id: version_id, name, version }): RunSkill => ({ name, version, version_id })),
      connector_loads: benchmark.connectors.length > 0 ? connectorLoads(benchmark, loadSettings().connectors) : {},
      spec: { benchmark, text, folder, revision, skill_version_ids: skills.map((skill) => skill.id) },
      pins: pinsOf(
        benchmark,
        skills.map((skill) => skill.id),
      ),
      plan: storableJson(prompts.map((prompt) => ({ id: prompt.id, text: usageOnly ? '' : maskSecrets(prompt.text) }))),
      planned_trials: benchmark.prompts.length * benchmark.trials,
      pass_score: benchmark.pass_score,
      min_pass_rate: benchmark.min_pass_rate,
      max_cost_usd: benchmark.max_cost_usd,
      heartbeat_at: run.for_workers ? null : sql`now()`,
      started_by: actor.name,
    })
    .onConflictDoNothing()
    .returning(RUN_COLUMNS);
  if (row) return row;
  throw new SkillgaugeError(
    'conflict',
    `There is a run named "${name}" already. Choose another name, or leave it out.`,
  );
}

/** What another run of all that `source` pinned begins with. */
export async function pinnedBy(source: RunRow): Promise<NewRun> {
  const { benchmark, folder, revision } = await loadSpec(source);
  const { team, benchmark_id, source_ids } = source;
  const skills = source.skills.map(({ name, version, version_id }) => ({ id: version_id ?? '', name, version }));
  return { team, benchmark, skills, folder, revision, benchmark_id, source_ids };
}

/** Throws if the actor may no longer run what a run pinned. Workers may do anything, so ask this before queueing. */
export async function assertRepeatable(actor: Actor, runId: string): Promise<void> {
  const run = await requireRunRow(actor, runId);
  await assertStillOpen(actor, { ...run, ...(await loadSpec(run)) });
}
