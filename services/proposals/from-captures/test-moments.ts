// The steps in which a proposal from real sessions differs from one that is made from a run.
import { parse } from 'node:path';
import type { Actor } from '@/core/access/actor';
import {
  describeStep,
  failingIds,
  type MomentBenchmark,
  type MomentPrompt,
} from '@/core/benchmarks/from-captures/moment-benchmark';
import { filesNamed } from '@/core/benchmarks/from-captures/skill-files';
import { needsSandbox } from '@/core/benchmarks/trial-folder';
import { scoreCapture } from '@/core/captures/score';
import { isSkillgaugeError, SkillgaugeError } from '@/core/errors';
import { assertionGain, harmOf, whyMomentsLose } from '@/core/proposals/accept';
import { createCallPolicy } from '@/core/proposals/call-policy';
import { addBenchmarkEffects, benchmarkEffect, type Step } from '@/core/proposals/effect';
import { idsOf } from '@/core/proposals/splits';
import type { Capture } from '@/core/records/capture';
import { RunStop } from '@/core/runs/run-stop';
import type { Sides } from '@/core/runs/sides';
import type { TrialResult } from '@/core/runs/trial-result';
import type { SkillVersion } from '@/core/skills/skill';
import { excerpt } from '@/core/text';
import type { ProposalRow } from '@/db/schema/proposals';
import { checkSurroundings } from '@/services/proposals/check-edit';
import type { RecordedTrace } from '@/services/proposals/steps/ask-proposer';
import type { BenchmarkCheck } from '@/services/proposals/steps/conclude';
import { measureBase } from '@/services/proposals/steps/measure-base';
import { runNames, type StepContext } from '@/services/proposals/steps/step-context';
import { type Contenders, measure, type TestProgress } from '@/services/proposals/steps/test-candidate';
import { checkEnvironment } from '@/services/runs/execution/environment';
import { planRuns } from '@/services/runs/plan-runs';
import { findRunRow, loadSpec, type RunRow } from '@/services/runs/run-rows';
import { withSite } from '@/services/runs/run-site';
import { findOwnBenchmarks } from './own-benchmark';

export function assertReproduced(benchmark: MomentBenchmark, trials: readonly TrialResult[]): void {
  const ids = failingIds(benchmark);
  const own = trials.filter(({ prompt_id }) => ids.has(prompt_id));
  if (own.some(({ passed }) => !passed)) return;
  const tried = own.length === 1 ? 'the one next step' : `any of ${own.length} next steps`;
  throw new RunStop(
    'error',
    `With the current skill, the mistake did not happen again in ${tried}, so no edit could show an effect. It may be fixed already, or be too rare for so few trials.`,
  );
}

/** The files that the recorded steps used, and that a skill which is known only from traffic lacks. */
function unseenFiles({ prompts }: MomentBenchmark, base: SkillVersion): string[] {
  const used = prompts.flatMap(({ recorded: { step } }) =>
    step && base.seen_in_traffic ? filesNamed(step, base.name) : [],
  );
  return [...new Set(used)].filter((path) => base.files.every((file) => file.path !== path));
}

function noteOn({ recorded }: MomentPrompt): string {
  const { step, mistake } = recorded;
  const taken = step ? `the call ${excerpt(describeStep(recorded), 400)}` : 'its reply';
  if (mistake === null) return `This went well, and should still do so: ${taken}`;
  if (mistake.kind !== 'correction') return `It went wrong at ${taken}`;
  const repair = mistake.repair.map((call) => excerpt(describeStep({ step: call, reply: '' }), 400));
  return [
    `The person then corrected the agent: "${mistake.quote}"`,
    `What was wrong: ${mistake.wrong}`,
    `It most likely went wrong at ${taken}`,
    ...repair.map((call) => `The agent fixed it with ${call}`),
  ].join('\n');
}

function traceOf(prompt: MomentPrompt, unseen: string[]): RecordedTrace {
  const { capture_id, before, step, after, reply, mistake } = prompt.recorded;
  const tool_calls = [...before, ...(step ? [step] : []), ...(mistake ? after : [])];
  const failure = mistake && excerpt(mistake.summary, 240);
  const capture: Capture = {
    ...scoreCapture({ tool_calls, assertions: [] }),
    ...{ exchanges: [], model: null, response_id: null, status: 200, timestamp: null, duration_ms: null },
    ...{ usage: null, usage_estimated: false, assertions: [], error: null, tool_calls },
    conversation: [{ role: 'user', parts: [{ type: 'text', text: prompt.text }] }],
    text: step && mistake?.kind !== 'correction' ? '' : reply,
    failure: failure === null ? null : { kind: mistake?.kind === 'error' ? 'tool' : 'assertion', message: failure },
  };
  const missing = unseen.map(
    (path) => `The skill's ${path} exists, but its text is not known, so it cannot be edited.`,
  );
  const note = [noteOn(prompt), ...(mistake ? missing : [])].join('\n');
  return { capture_id, prompt_id: prompt.id, prompt_text: prompt.text, failure, capture, note };
}

/** The training moments as they really happened, with their real errors. */
export function recordedTraces(benchmark: MomentBenchmark, base: SkillVersion): RecordedTrace[] {
  const unseen = unseenFiles(benchmark, base);
  return benchmark.prompts.filter(({ split }) => split === 'train').map((prompt) => traceOf(prompt, unseen));
}

/** Why a candidate may not be tried: it would replace a file that nobody here has read. */
export function whyUnsafe(benchmark: MomentBenchmark, { baseline, candidate }: Sides<SkillVersion>): string | null {
  const path = unseenFiles(benchmark, baseline).find((each) => candidate.files.some((file) => file.path === each));
  if (path === undefined) return null;
  return `It writes ${path} anew, which the skill has but no session showed. Add the skill's folder with "skillgauge skills add", and ask again.`;
}

/** The training moments, and then those that were held out. It stops at the first set on which the candidate loses. */
export async function testOnMoments(
  context: StepContext,
  benchmark: MomentBenchmark,
  contenders: Contenders,
): Promise<Pick<TestProgress, 'steps' | 'discard'>> {
  const { train, test } = context.splits;
  const failing = failingIds(benchmark);
  const steps: Step[] = [];
  let discard: string | null = null;
  for (const prompts of [train, test]) {
    if (prompts.length === 0 || discard !== null) break;
    const held_out = prompts === test;
    const stage = held_out ? 'testing' : 'validating';
    await context.onStage(stage);
    const confirm = !benchmark.moments.confirm ? 'none' : held_out || test.length === 0 ? 'both' : 'regressions';
    const step: Step = { ...(await measure(context, contenders, idsOf(prompts), confirm)), stage, held_out };
    steps.push(step);
    discard = whyMomentsLose(step, failing);
  }
  return { steps, discard };
}

/** A worker may open any file, so for a proposal that came over the network it goes by a member's rights. */
function actingFor(actor: Actor, { team, for_workers, created_by }: ProposalRow): Actor {
  return for_workers ? { kind: 'user', name: created_by, team, admin: false, roles: { [team]: 'member' } } : actor;
}

/** Gives the run to measure against, which is stored only then if the benchmark as it is now has none. */
type OwnRun = () => Promise<RunRow>;

/** Finds the skill's own benchmarks, and throws before anything is paid if one could not run here. */
export async function openOwnBenchmarks(actor: Actor, row: ProposalRow): Promise<OwnRun[]> {
  const [acting, { team, skill }] = [actingFor(actor, row), row];
  const opened: OwnRun[] = [];
  try {
    for (const [index, own] of (await findOwnBenchmarks(acting, team, skill)).entries()) {
      const name = `${skill.slice(0, 60)}-before-fix-${row.id.slice(0, 8)}${index > 0 ? `-${index + 1}` : ''}`;
      const { benchmark, fresh } = own;
      const run = own.run as RunRow;
      await withSite(fresh ? { benchmark, folder: parse(fresh.file).dir } : await loadSpec(run), checkEnvironment);
      const settings = { team, name, confirm: false, alone: true, for_workers: true };
      opened.push(
        async () =>
          (await findRunRow(actor, name)) ?? (fresh ? (await planRuns(acting, { ...fresh, ...settings })).main : run),
      );
    }
    return opened;
  } catch (error) {
    if (!isSkillgaugeError(error)) throw error;
    const advice = 'To go by the moments alone, ask for the fix again without the benchmark.';
    throw new SkillgaugeError(error.code, `The skill's own benchmark cannot run. ${error.message} ${advice}`);
  }
}

/** Runs the candidate on every prompt of the skill's own benchmark, where it need not gain but may do no harm. */
async function checkOnBenchmark(
  outer: StepContext,
  proposalId: string,
  run: RunRow,
  versions: Sides<SkillVersion>,
): Promise<BenchmarkCheck> {
  await outer.onStage('benchmark');
  const { benchmark } = await loadSpec(run);
  const context: StepContext = {
    ...outer,
    run,
    benchmark,
    policy: createCallPolicy(benchmark.allow_writes),
    // A later attempt may find a newer run, and must not take these trials for that one's.
    nameRun: runNames('proposal', proposalId, run.id.slice(0, 8)),
    onStage: async () => {},
  };
  // The edit may touch a file that this benchmark judges by, or that one of its connectors runs outside the sandbox.
  const objection = await checkSurroundings(context.actor, context, versions.baseline, versions.candidate);
  if (objection !== null) return { benchmark, discard: objection };
  const { baseline, baseline_trials } = await measureBase(context, versions.baseline);
  const contenders = { baseline, baseline_trials, candidate: { version: versions.candidate, reviewed: false } };
  const measured = await measure(context, contenders, idsOf(benchmark.prompts), 'regressions');
  for (const kind of context.policy.refused) outer.policy.refused.add(kind);
  const harm = harmOf(measured) ?? (assertionGain(measured) < 0 ? 'It passes fewer assertions.' : null);
  return {
    benchmark,
    effect: benchmarkEffect(run.id, measured),
    discard: harm && `It harms the skill's own benchmark. ${harm}`,
  };
}

/** The same on each of them, as one result. It stops at the first that the candidate harms. Null if there are none. */
export async function checkOnBenchmarks(
  context: StepContext,
  proposalId: string,
  ownRuns: readonly OwnRun[],
  versions: Sides<SkillVersion>,
): Promise<BenchmarkCheck | null> {
  const checks: BenchmarkCheck[] = [];
  for (const ownRun of ownRuns) {
    const check = await checkOnBenchmark(context, proposalId, await ownRun(), versions);
    if (check.discard !== null) return check;
    checks.push(check);
  }
  const main = checks.find(({ benchmark }) => needsSandbox(benchmark, {})) ?? checks[0];
  if (!main) return null;
  return {
    benchmark: { ...main.benchmark, prompts: checks.flatMap(({ benchmark }) => benchmark.prompts) },
    effect: checks.flatMap(({ effect }) => effect ?? []).reduce(addBenchmarkEffects),
    discard: null,
  };
}
