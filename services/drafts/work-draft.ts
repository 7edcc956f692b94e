import { access, constants } from 'node:fs/promises';
import { basename, dirname, resolve } from 'node:path';
import { eq, inArray, sql } from 'drizzle-orm';
import { workspaceRoot } from '@/adapters/env';
import { shownPath } from '@/adapters/files/shown-path';
import { writeBeside } from '@/adapters/files/write-beside';
import type { Actor } from '@/core/access/actor';
import { BUILTIN } from '@/core/agents/agent-choice';
import type { Judge } from '@/core/benchmarks/assertions/assertion-kind';
import { type Benchmark, benchmarkSchema } from '@/core/benchmarks/benchmark';
import { parseBenchmark } from '@/core/benchmarks/parse-benchmark';
import type { BenchmarkPrompt } from '@/core/benchmarks/prompt-schema';
import { visibleText } from '@/core/dialects/parts';
import { benchmarkText } from '@/core/drafts/benchmark-text';
import type { StoredTest } from '@/core/drafts/draft';
import { draftRequest, hasScripts } from '@/core/drafts/draft-request';
import { judgeTests } from '@/core/drafts/judge-tests';
import { hasGaps, readAnswer } from '@/core/drafts/read-answer';
import { SkillgaugeError } from '@/core/errors';
import { asObject } from '@/core/json';
import type { ModelCall, ModelClient } from '@/core/models/model-call';
import { whyUnfinished } from '@/core/models/unfinished-reply';
import type { ModelReply } from '@/core/records/capture';
import type { CaptureRecord } from '@/core/records/record';
import { READ_SKILL } from '@/core/records/tool-names';
import { RunStop } from '@/core/runs/run-stop';
import { withoutSkillChecks } from '@/core/runs/run-variants';
import type { SpendingMeter } from '@/core/runs/spending-meter';
import type { TrialResult } from '@/core/runs/trial-result';
import { maskSecrets } from '@/core/secrets/mask';
import type { SkillVersion } from '@/core/skills/skill';
import { excerpt, storableText } from '@/core/text';
import { pg } from '@/db/client';
import { type DraftRow, drafts } from '@/db/schema/drafts';
import { usageOf } from '@/services/captures/masked-json';
import { storeBatch } from '@/services/captures/store-captures';
import { createRun } from '@/services/runs/create-run';
import { executeRun, reopenRun } from '@/services/runs/execute-run';
import { checkEnvironment } from '@/services/runs/execution/environment';
import { getRunWithTrials } from '@/services/runs/get-run';
import { loadTrialRecords } from '@/services/runs/load-trial-records';
import { meteredCall, openMeter, storeSpendIn } from '@/services/runs/metered-call';
import { openModel } from '@/services/runs/open-model';
import { siteHere } from '@/services/runs/run-site';
import { findSkillVersion } from '@/services/skills/get-version';
import { retryForAMinute } from '@/services/tasks/heartbeat';
import { isPaused } from '@/services/tasks/paused';
import { takeTask } from '@/services/tasks/take-task';
import { faultWhenIdle, hasSandbox, installedPrograms } from './do-nothing';
import { realUses } from './real-uses';

export const IS_UNFINISHED = inArray(drafts.status, ['queued', 'running']);

/** The first answer, and one more to put right what was dropped. */
const MOST_ANSWERS = 2;

interface Work {
  actor: Actor;
  /** Kept up to date by `save`. */
  row: DraftRow;
  skill: SkillVersion;
  /** The skill's, where the benchmark will lie. */
  folder: string;
  meter: SpendingMeter;
  signal: AbortSignal;
  save(changes: Partial<DraftRow>): Promise<void>;
}

type Needs = Pick<DraftRow, 'skill_path' | 'model' | 'drafter_model' | 'agent'>;

function openDrafter(model: string): ModelClient {
  return openModel(model, { timeout_seconds: 600, max_retries: 3 });
}

/** Throws, before anything is spent, if this process lacks a key, the sandbox, the client or the skill's folder. */
export async function checkDraftNeeds(
  { skill_path, model, drafter_model, agent }: Needs,
  skill: SkillVersion,
): Promise<void> {
  const folder = dirname(resolve(workspaceRoot(), skill_path));
  await access(folder, constants.W_OK).catch(() => {
    throw new SkillgaugeError(
      'invalid',
      `The tests cannot be written to ${shownPath(folder)}, which is missing or read-only.`,
    );
  });
  const shell = hasScripts(skill) || agent !== BUILTIN;
  const benchmark = benchmarkSchema.parse({ model, agent, shell, prompts: [{ text: 'None' }] });
  await checkEnvironment(siteHere({ benchmark, folder }));
  if (shell && !(await hasSandbox()))
    throw new SkillgaugeError('forbidden', 'Tests that nobody has read are never run with --no-sandbox.');
  openDrafter(drafter_model);
}

function textOf({ row, skill }: Work, tests: readonly StoredTest[]): string {
  return benchmarkText({ ...row, skill_file: basename(row.skill_path), shell: hasScripts(skill) }, tests);
}

/** What is run is read from the same text that is written. */
function benchmarkOf(work: Work, tests: readonly StoredTest[]): Promise<Benchmark> {
  return parseBenchmark(textOf(work, tests), 'The draft');
}

/**
 * Such a call may quote real sessions, so only its usage is stored, and no deletion has a copy to find. `keep` saves
 * the answer first, which would be paid for again if the process were killed.
 */
async function ask<Kept>(work: Work, model: string, call: ModelCall, keep: (reply: ModelReply) => Kept): Promise<Kept> {
  const { actor, row, meter, signal } = work;
  const records: CaptureRecord[] = [];
  const write = (record: CaptureRecord): unknown => records.push(usageOf(record, row.team));
  const place = { purpose: 'draft', team: row.team, project: row.skill, session: `${row.id}/draft` };
  try {
    const { reply, failure } = await meteredCall(actor, openDrafter(model), { ...place, meter, signal, write })(call);
    if (failure) throw new RunStop('error', failure.message);
    return await keep(reply);
  } finally {
    if (records.length > 0) await retryForAMinute(() => storeBatch(actor, records));
  }
}

async function askForTests(work: Work): Promise<void> {
  const { row, skill, folder, signal, save } = work;
  await save({ stage: 'writing' });
  const programs = (await hasSandbox()) ? await installedPrograms(folder, signal) : null;
  const uses = await realUses(row.team, row.skill);
  const source_ids = [...new Set([...row.source_ids, ...uses.map(({ capture_id }) => capture_id)])];
  const brief = { skill, uses, programs, earlier: row.tests };
  await ask(work, row.drafter_model, draftRequest(brief), async (reply) => {
    const tests = await readAnswer(reply.parts, brief);
    await save({ tests, answers: row.answers + 1, source_ids, real_uses: uses.length });
    const unfinished = tests.length === 0 && row.answers === MOST_ANSWERS && (whyUnfinished(reply) ?? 'held no tests');
    if (unfinished) throw new RunStop('error', `The reply of ${row.drafter_model} ${unfinished}. Try another model.`);
  });
}

async function dropIdlePasses(work: Work): Promise<void> {
  const { row, folder, signal, save } = work;
  const judge: Judge = ({ system, prompt }) =>
    ask(work, row.model, { system, turns: [{ role: 'user', text: prompt }], tools: [] }, ({ parts }) =>
      visibleText(parts),
    );
  for (const [index, test] of row.tests.entries()) {
    if (test.kind !== 'task' || test.outcome !== 'waiting' || test.needs_work) continue;
    await save({ stage: 'checking' });
    const benchmark = await benchmarkOf(work, [test]);
    const note = await faultWhenIdle(benchmark, benchmark.prompts[0] as BenchmarkPrompt, { folder, judge, signal });
    await save({
      tests: row.tests.with(index, note ? { ...test, outcome: 'dropped', note } : { ...test, needs_work: true }),
    });
  }
}

/** A few trials that cannot be scored cost only their own tests. More mean that the provider is at fault. */
const MOST_ERRORED = 0.25;

async function runSide(work: Work, stage: 'with_skill' | 'without_skill', all: Benchmark): Promise<TrialResult[]> {
  const { actor, row, skill, folder, meter, signal, save } = work;
  const isBare = stage === 'without_skill';
  const prompts = isBare
    ? all.prompts.filter(({ routing_only }) => !routing_only).map(withoutSkillChecks)
    : all.prompts;
  if (prompts.length === 0) return [];
  const key = isBare ? 'baseline_id' : 'run_id';
  const newRun = async (): Promise<string> => {
    const run = await createRun(
      { ...actor, name: row.started_by },
      {
        team: row.team,
        benchmark: { ...all, prompts, name: `${row.skill}-draft${isBare ? '-no-skills' : ''}` },
        folder,
        purpose: 'draft',
        group_id: row.id,
        source_ids: row.source_ids.length > 0 ? row.source_ids : null,
        ...(isBare ? { skills: [], variant: 'no skills', baseline_id: row.run_id } : { skills: [skill] }),
      },
    );
    return run.id;
  };
  const id = row[key] ?? (await newRun());
  await save({ stage, [key]: id });
  await reopenRun(id);
  await executeRun(actor, id, { metered: meter.metered, signal });
  const { run, trials } = await getRunWithTrials(actor, id);
  const isAllTried = trials.length === run.planned_trials && run.stop_reason === 'error';
  if (run.status === 'complete' || (isAllTried && run.trials_errored <= MOST_ERRORED * trials.length)) return trials;
  throw new RunStop(run.stop_reason ?? 'interrupted', run.stop_message ?? 'The trials were stopped.');
}

async function unloadedIn(trials: TrialResult[], skill: string): Promise<Set<string>> {
  const records = await loadTrialRecords(trials.filter(({ passed }) => !passed));
  const isLoad = (call: { name: string; arguments?: unknown }): boolean =>
    call.name === READ_SKILL && asObject(call.arguments).name === skill;
  return new Set([...records].flatMap(([id, { tool_calls }]) => (tool_calls && !tool_calls.some(isLoad) ? id : [])));
}

async function draft(work: Work): Promise<void> {
  const { row, save } = work;
  if (row.run_id === null) {
    await dropIdlePasses(work);
    while (row.answers < MOST_ANSWERS && hasGaps(row.tests)) {
      await askForTests(work);
      await dropIdlePasses(work);
    }
  }
  if (row.tests.some(({ outcome }) => outcome === 'waiting')) {
    const benchmark = await benchmarkOf(work, row.tests);
    const with_skill = await runSide(work, 'with_skill', benchmark);
    const without_skill = await runSide(work, 'without_skill', benchmark);
    const unloaded = await unloadedIn(with_skill, row.skill);
    await save({ tests: judgeTests(row.tests, { with_skill, without_skill, unloaded }) });
  }
  if (row.tests.every(({ outcome }) => outcome === 'dropped')) return;
  const file = await writeBeside(resolve(workspaceRoot(), row.skill_path), textOf(work, row.tests));
  row.file = shownPath(file, workspaceRoot());
}

function endingOf(error: unknown, signal: AbortSignal): Pick<DraftRow, 'status' | 'message'> {
  const cause: unknown = signal.aborted ? signal.reason : error;
  if (signal.aborted && !(cause instanceof RunStop)) return { status: 'cancelled', message: 'It was cancelled.' };
  const { reason, message } = cause instanceof RunStop ? cause : RunStop.from(cause);
  return { status: reason, message: storableText(excerpt(maskSecrets(message), 500)) };
}

/** Does a draft in this process. It is safe to repeat: the model's answers and the trials that are stored are not paid for again. */
export async function workDraft(actor: Actor, id: string, outer?: AbortSignal): Promise<void> {
  const task = await takeTask(drafts, eq(drafts.id, id), {
    unfinished: IS_UNFINISHED,
    cancelled: sql`${drafts.cancel_requested}`,
    changes: { status: 'running' },
    signal: outer,
  });
  if (!task) return;
  const { row, signal } = task;
  async function save(changes: Partial<DraftRow>): Promise<void> {
    await task?.save(changes);
    Object.assign(row, changes);
    signal.throwIfAborted();
  }
  let ending: Pick<DraftRow, 'status' | 'message'> = { status: 'complete', message: null };
  let meter: SpendingMeter | undefined;
  try {
    const skill = await findSkillVersion(actor, { team: row.team, name: row.skill, version: row.version });
    await checkDraftNeeds(row, skill);
    meter = await openMeter({ max_cost_usd: row.max_cost_usd, spent: row, onSpend: storeSpendIn(drafts, id) });
    const folder = dirname(resolve(workspaceRoot(), row.skill_path));
    await draft({ actor, row, skill, folder, meter, signal, save });
  } catch (error) {
    ending = endingOf(meter?.refusal() ?? error, signal);
  }
  const goesOn = ending.status === 'interrupted' && row.for_workers;
  await task.release(goesOn ? { status: 'queued' } : { ...ending, file: row.file });
  // A capture may have been deleted and swept while the model was writing, so the hourly job has to sweep again.
  await pg()`
    update teams set sweep_due = gen_random_uuid() where name = ${row.team} and exists (
      select from unnest(${row.source_ids}::uuid[]) as id where not exists (select from capture_contents where capture_id = id))`;
}

export async function workQueuedDraft(actor: Actor, id: string, signal: AbortSignal): Promise<void> {
  if (!(await isPaused('draft', id))) await workDraft(actor, id, signal);
}
