import { benchmarkPath } from '@/adapters/files/workspace-benchmarks';
import { listTools } from '@/adapters/tools/list-tools';
import type { Actor } from '@/core/access/actor';
import { checkRouting } from '@/core/routing/check-routing';
import type { Method, RoutingReport } from '@/core/routing/routing';
import type { RunSpec } from '@/core/runs/run';
import { ensureBenchmark } from '@/services/benchmarks/ensure-benchmark';
import { teamOfBenchmark } from '@/services/benchmarks/owned-benchmark';
import { getSkillVersion } from '@/services/skills/get-version';
import { askModel, type Confirmation } from './ask-model';
import { benchmarkScope, listingHash, readSubject, type Subject, toolCandidate } from './benchmark-scope';
import { findCheck, saveCheck } from './check-rows';

export interface Jeopardy extends RoutingReport {
  benchmark_id: string;
  warnings: string[];
  /** Null unless the model was to be asked. */
  confirmation: Confirmation | null;
}

export interface JeopardyOptions {
  method?: Method;
  /** Asks the benchmark's model about the close calls. Without it, no model is called. */
  confirm?: boolean;
  /** For those calls, in place of the benchmark's cap. */
  max_cost_usd?: number;
  signal?: AbortSignal;
  /** Stores each answer as it comes, and goes on from those that are stored. */
  resumable?: boolean;
}

interface Owner {
  team: string;
  benchmark_id: string;
}

export function closeCallsOf({ prompts }: RoutingReport): string[] {
  return [...new Set(prompts.filter(({ conflict }) => conflict).map(({ text }) => text))];
}

async function check(
  actor: Actor,
  { team, benchmark_id }: Owner,
  subject: Subject,
  { method, confirm, max_cost_usd = subject.benchmark.max_cost_usd, signal, resumable }: JeopardyOptions = {},
): Promise<Jeopardy> {
  const listing = await listTools(subject.benchmark, subject.folder, true);
  const tools = listing.tools.map(toolCandidate);
  const scope = await benchmarkScope(actor, team, subject, tools);
  const warnings = [
    ...listing.skipped.map(
      ({ name, missing }) => `The tools of "${name}" are left out: ${missing.join(', ')} is not set.`,
    ),
    ...scope.warnings,
  ];
  const report = checkRouting(scope.candidates, scope.probes, { method });
  await saveCheck(benchmark_id, { tools, problem: null, checked_at: new Date() });
  if (!confirm) return { ...report, benchmark_id, warnings, confirmation: null };

  const asked = { ...subject, benchmark: { ...subject.benchmark, max_cost_usd }, texts: closeCallsOf(report) };
  const answered_for = listingHash(subject, scope);
  const stored = resumable ? (await findCheck(benchmark_id))?.progress : null;
  const { answers, confirmation } = await askModel(actor, {
    ...asked,
    team,
    tools: listing.tools,
    signal,
    earlier: stored?.answered_for === answered_for ? stored : undefined,
    onAnswer: resumable
      ? (progress) => saveCheck(benchmark_id, { progress: { ...progress, answered_for } })
      : undefined,
  });
  if (answers.size > 0) await saveCheck(benchmark_id, { answers: [...answers], answered_for });
  return { ...checkRouting(scope.candidates, scope.probes, { method, answers }), benchmark_id, warnings, confirmation };
}

export async function openBenchmark(actor: Actor, file: string, named?: string): Promise<Owner & { subject: Subject }> {
  const team = await teamOfBenchmark(actor, file, named);
  const subject = await readSubject(actor, team, file);
  const project = subject.benchmark.project ?? null;
  return { team, subject, benchmark_id: await ensureBenchmark({ team, path: await benchmarkPath(file), project }) };
}

/** `file` is an absolute path that the caller trusts, since the benchmark's connectors are started to list their tools. */
export async function checkBenchmark(
  actor: Actor,
  { file, team, ...options }: JeopardyOptions & { file: string; team?: string },
): Promise<Jeopardy> {
  const { subject, ...owner } = await openBenchmark(actor, file, team);
  return check(actor, owner, subject, options);
}

/** The same for what a run has pinned. The caller has checked that its actor may execute that run. */
export async function checkPinned(actor: Actor, owner: Owner, spec: RunSpec): Promise<Jeopardy> {
  const skills = await Promise.all(spec.skill_version_ids.map((id) => getSkillVersion(actor, id)));
  return check(actor, owner, { ...spec, skills });
}
