import { dirname } from 'node:path';
import { eq } from 'drizzle-orm';
import type { BenchmarkFile } from '@/adapters/files/benchmark-file';
import { settingsIn } from '@/adapters/files/settings-in-tree';
import type { Actor } from '@/core/access/actor';
import type { Benchmark } from '@/core/benchmarks/benchmark';
import { isEvalsFile } from '@/core/benchmarks/evals';
import { SkillgaugeError } from '@/core/errors';
import { isActive } from '@/core/runs/run';
import { type BenchmarkOverrides, withOverrides } from '@/core/runs/run-variants';
import { runs } from '@/db/schema/runs';
import { findRunRow } from './run-rows';
import { refreshRuns } from './store-summary';

/** What `--against` names: a stored run, or the benchmark at a git ref (null if it shares no prompt with today's). */
export type Against = { run_id: string } | { ref: string; commit: string; source: BenchmarkFile | null };

interface Candidate {
  file: string;
  team: string;
  benchmark: Benchmark;
  overrides: BenchmarkOverrides;
}

async function atRef(ref: string, { file, benchmark, overrides }: Candidate): Promise<Against> {
  const { readBenchmarkAtRef, resolveRef } = await import('@/adapters/git/read-at-ref');
  const commit = await resolveRef(dirname(file), ref);
  if (commit === null) {
    const hint = 'In a shallow clone, fetch it first.';
    throw new SkillgaugeError(
      'not_found',
      `"${ref}" is neither a run nor a git ref of the benchmark's repository. ${hint}`,
    );
  }
  const source = await readBenchmarkAtRef(file, ref);
  // Only shared prompts are compared, so no other is worth paying for.
  const ids = new Set(benchmark.prompts.map(({ id }) => id));
  const prompts = source?.benchmark.prompts.filter(({ id }) => ids.has(id)) ?? [];
  if (!source || prompts.length === 0) return { ref, commit, source: null };
  // An evals.json names no model, so the ref's settings say which one it ran on.
  const model = isEvalsFile(source.text, file) ? (await settingsIn(source.tree))?.model : undefined;
  const models = overrides.models ?? (model === undefined ? undefined : [model]);
  const earlier = {
    ...withOverrides(source.benchmark, { ...overrides, models }),
    prompts,
    max_cost_usd: benchmark.max_cost_usd,
  };
  return { ref, commit, source: { ...source, benchmark: earlier } };
}

/** A run's id or name comes before a git ref. */
export async function resolveAgainst(actor: Actor, against: string, candidate: Candidate): Promise<Against> {
  const found = await findRunRow({ ...actor, team: candidate.team }, against);
  if (!found) return atRef(against, candidate);
  await refreshRuns(eq(runs.id, found.id));
  const { id, name, status } = (await findRunRow(actor, found.id)) ?? found;
  if (status === 'complete') return { run_id: id };
  const remedy = isActive(status) ? 'Wait for it to finish.' : 'Resume it, or name another run.';
  throw new SkillgaugeError(
    'conflict',
    `The run "${name}" is ${status}, so nothing can be judged against it. ${remedy}`,
  );
}
