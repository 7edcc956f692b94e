import { eq } from 'drizzle-orm';
import type { ServerAccess } from '@/adapters/server/call-server';
import { reportRun } from '@/adapters/server/report-run';
import type { Actor } from '@/core/access/actor';
import { BUILTIN } from '@/core/agents/agent-choice';
import { CaptureBatcher } from '@/core/captures/capture-batcher';
import { SkillgaugeError } from '@/core/errors';
import type { CaptureRecord } from '@/core/records/record';
import type { RunReceipt, RunReport } from '@/core/runs/run-report';
import { overheadSession } from '@/core/runs/trial-record';
import { db } from '@/db/client';
import { benchmarks } from '@/db/schema/benchmarks';
import { runs } from '@/db/schema/runs';
import { exportCaptures } from '@/services/captures/export-captures';
import { sendCaptures } from '@/services/captures/send-captures';
import { inGroupOf, type RunRow, requireRunRow, selectRuns } from '@/services/runs/run-rows';
import { getSkillVersion } from '@/services/skills/get-version';
import { confirmedSide } from './sent-confirmations';

export interface Destination extends ServerAccess {
  /** By default, the key's own. */
  team?: string;
}

const NOT_ARRIVED = {
  status: 'incomplete',
  stop_reason: 'interrupted',
  stop_message: 'Its results have not arrived yet.',
} as const;

async function reportOf(actor: Actor, run: RunRow, { team }: Destination): Promise<RunReport> {
  const [pinned] = await db()
    .select({ plan: runs.plan, path: benchmarks.path })
    .from(runs)
    .innerJoin(benchmarks, eq(benchmarks.id, runs.benchmark_id))
    .where(eq(runs.id, run.id));
  const group = await selectRuns(inGroupOf(run));
  const skills = await Promise.all(run.skills.map(({ version_id }) => getSkillVersion(actor, version_id ?? '')));
  return {
    ...NOT_ARRIVED,
    source_id: run.id,
    source_group_id: run.group_id ?? run.id,
    source_baseline_id: group.find(({ id }) => id === run.baseline_id)?.id,
    name: run.name,
    team,
    project: run.project ?? undefined,
    path: pinned?.path ?? run.name,
    purpose: run.purpose,
    variant: run.variant ?? undefined,
    model: run.model ?? '',
    agent: (run.agent !== BUILTIN && run.agent) || undefined,
    agent_version: run.agent_version ?? undefined,
    connector_loads: Object.keys(run.connector_loads).length > 0 ? run.connector_loads : undefined,
    skills: skills.map(({ name, files }) => ({
      name,
      files: files.map(({ path, content, executable }) => ({
        path,
        content: Buffer.from(content).toString('base64'),
        executable: executable || undefined,
      })),
    })),
    plan: pinned?.plan ?? [],
    planned_trials: run.planned_trials ?? 1,
    pass_score: run.pass_score,
    min_pass_rate: run.min_pass_rate,
  };
}

/** A run's trials, then what else it paid for: the judge's calls and trials that were broken off. */
export async function* exportRun(actor: Actor, id: string): AsyncIterable<CaptureRecord> {
  yield* exportCaptures(actor, { run: id });
  yield* exportCaptures(actor, { session: overheadSession(id) });
}

function relabelled({ team: _team, ...record }: CaptureRecord, run: RunRow, receipt: RunReceipt): CaptureRecord {
  const place = record.run ? { run: receipt.name, skills: receipt.skills } : { session: overheadSession(receipt.id) };
  return { ...record, id: record.id?.replace(run.id, receipt.id), ...place };
}

/** Tells the server of a run that is about to start, which shows a wrong address or key before anything is spent. */
export async function announceRun(actor: Actor, id: string, destination: Destination): Promise<RunReceipt> {
  return reportRun(destination, await reportOf(actor, await requireRunRow(actor, id), destination));
}

async function sendRun(actor: Actor, run: RunRow, destination: Destination): Promise<void> {
  const report = await reportOf(actor, run, destination);
  const receipt = await reportRun(destination, report);
  const batcher = new CaptureBatcher((records) => sendCaptures(destination, records, { team: receipt.team }));
  let refusal: string | undefined;
  for await (const record of exportRun(actor, run.id)) {
    batcher.add(relabelled(record, run, receipt), JSON.stringify(record).length, (reason) => {
      refusal ??= reason;
    });
    await batcher.room();
  }
  await batcher.flush();
  if (refusal) throw new SkillgaugeError('invalid', `The server refused a capture: ${refusal}`);
  await reportRun(destination, {
    ...report,
    confirms: await confirmedSide(run),
    status: run.status === 'queued' || run.status === 'running' ? 'incomplete' : run.status,
    stop_reason: run.stop_reason ?? undefined,
    stop_message: run.stop_message?.slice(0, 10_000),
    spent_usd: run.spent_usd ?? undefined,
  });
}

/** Sends a run that has ended and all that ran beside it, with skills and captures, to a team's server. Safe to repeat. */
export async function sendGroup(actor: Actor, id: string, destination: Destination): Promise<void> {
  const group = inGroupOf(await requireRunRow(actor, id));
  for (const run of await selectRuns(group)) await sendRun(actor, run, destination);
}
