import { randomUUID } from 'node:crypto';
import pLimit from 'p-limit';
import { benchmarkPath } from '@/adapters/files/workspace-benchmarks';
import { listTools } from '@/adapters/tools/list-tools';
import type { Actor } from '@/core/access/actor';
import { whyUnfinished } from '@/core/models/unfinished-reply';
import { checkRouting } from '@/core/routing/check-routing';
import { modelChoice } from '@/core/routing/model-choice';
import type { Method, RoutingReport } from '@/core/routing/routing';
import type { RunSpec } from '@/core/runs/run';
import { RunStop } from '@/core/runs/run-stop';
import type { MeterReading } from '@/core/runs/spending-meter';
import { readSkillTool } from '@/core/tools/read-skill';
import { skillListing } from '@/core/tools/skill-listing';
import type { ToolSpec } from '@/core/tools/tool-source';
import { ensureBenchmark } from '@/services/benchmarks/ensure-benchmark';
import { teamOfBenchmark } from '@/services/benchmarks/owned-benchmark';
import { meteredCall, openMeter } from '@/services/runs/metered-call';
import { openModel } from '@/services/runs/open-model';
import { getSkillVersion } from '@/services/skills/get-version';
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

export interface Confirmation extends MeterReading {
  model: string;
  asked: number;
  /** Why some close calls have no answer. */
  stopped: string | null;
}

interface Questions extends Omit<Subject, 'folder'> {
  team: string;
  tools: ToolSpec[];
  texts: string[];
  signal?: AbortSignal;
  /** Where to store each answer as it comes. Those that are there for the same listing are not asked for again. */
  progress: { benchmark_id: string; answered_for: string } | null;
}

/** One call for each text, with the listing and nothing else. No tool is run. Every call is stored as a capture. */
export async function askModel(
  actor: Actor,
  { benchmark, skills, tools, team, texts, signal, progress }: Questions,
): Promise<{ answers: Map<string, string | null>; confirmation: Confirmation }> {
  const stored = progress && (await findCheck(progress.benchmark_id))?.progress;
  const earlier = stored?.answered_for === progress?.answered_for ? stored : null;
  const meter = await openMeter({ max_cost_usd: benchmark.max_cost_usd ?? null, spent: earlier?.spent });
  const { temperature, max_output_tokens, reasoning_effort, project } = benchmark;
  const call = { system: skillListing(skills, []) || null, tools: [...readSkillTool(skills).tools, ...tools] };
  const names = new Set([...skills, ...tools].map(({ name }) => name));
  const place = { team, project, session: `routing/${randomUUID()}` };
  const send = meteredCall(actor, openModel(benchmark.model, benchmark), { purpose: 'check', ...place, meter, signal });
  const answers = new Map(earlier?.answers);
  let stopped: string | null = null;
  let unanswered: string | null = null;

  async function ask(text: string): Promise<void> {
    if (stopped !== null || answers.has(text)) return;
    const turns = [{ role: 'user', text } as const];
    const { reply, failure } = await send({ ...call, turns, temperature, max_output_tokens, reasoning_effort });
    const unfinished = whyUnfinished(reply);
    if (failure?.kind === 'filtered') unanswered ??= failure.message;
    else if (failure) stopped ??= failure.message;
    else if (unfinished) unanswered ??= `A reply ${unfinished}.`;
    else answers.set(text, modelChoice(reply.parts, names));
    if (!progress) return;
    const { benchmark_id, answered_for } = progress;
    await saveCheck(benchmark_id, { progress: { answers: [...answers], spent: meter.spent(), answered_for } });
  }

  await pLimit(benchmark.concurrency).map(texts, (text) =>
    ask(text).catch((error: unknown) => {
      if (!(error instanceof RunStop || signal?.aborted)) throw error;
      stopped ??= error instanceof RunStop ? error.message : 'It was interrupted.';
    }),
  );
  return {
    answers,
    confirmation: { model: benchmark.model, asked: answers.size, ...meter.spent(), stopped: stopped ?? unanswered },
  };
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
  const progress = resumable ? { benchmark_id, answered_for } : null;
  const { answers, confirmation } = await askModel(actor, { ...asked, team, tools: listing.tools, signal, progress });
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
