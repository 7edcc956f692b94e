import { eq } from 'drizzle-orm';
import { defaultPassScore } from '@/core/benchmarks/benchmark';
import type { RunSkill } from '@/core/runs/run';
import type { TrialResult } from '@/core/runs/trial-result';
import { db } from '@/db/client';
import { trials } from '@/db/schema/trials';
import { ensureBenchmark } from '@/services/benchmarks/ensure-benchmark';
import type { RunRow } from './run-rows';

async function skillsNamed(runId: string): Promise<RunSkill[]> {
  const rows = await db().selectDistinct({ skills: trials.skills }).from(trials).where(eq(trials.run_id, runId));
  const skills = new Map<string, RunSkill>();
  for (const { name, version } of rows.flatMap((row) => row.skills)) {
    const number = /^v?(\d+)$/i.exec(String(version))?.[1];
    // Another system's "v3" need not be this team's, so it is tied to no stored version.
    skills.set(`${name}\n${number}`, { name, version: number ? Number(number) : null, version_id: null });
  }
  return [...skills.values()];
}

/** What an executed run is told at its start, an imported one has to take from its lines. */
export async function describeImportedRun(row: RunRow, results: TrialResult[]): Promise<Partial<RunRow>> {
  const keyOf = ({ prompt_id, trial }: TrialResult): string => `${trial}/${prompt_id}`;
  // A line that errored may have been tried again.
  const scored = new Set(results.filter((trial) => !trial.errored).map(keyOf));
  const errored = results.find((trial) => !scored.has(keyOf(trial)));
  const models = new Set(results.flatMap(({ model }) => model ?? []));
  return {
    benchmark_id: await ensureBenchmark({ team: row.team, path: null, project: row.project }),
    model: [...models].slice(0, 5).join(', ') || null,
    skills: await skillsNamed(row.id),
    pass_score: defaultPassScore(results.some(({ assertions }) => assertions.length > 0)),
    status: errored ? 'incomplete' : 'complete',
    stop_reason: errored ? 'error' : null,
    stop_message: errored?.failure ?? null,
    // More lines may change the verdict, so it is worked out again when a history next shows it.
    baseline_id: null,
    verdict: null,
  };
}
