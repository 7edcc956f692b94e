import { createHmac } from 'node:crypto';
import { and, eq } from 'drizzle-orm';
import { loadSettings } from '@/adapters/files/workspace';
import { modelAddress } from '@/adapters/models/endpoint';
import { recordedAnswer } from '@/adapters/models/recorded-answer';
import { BUILTIN } from '@/core/agents/agent-choice';
import type { Judge } from '@/core/benchmarks/assertions/assertion-kind';
import type { BenchmarkPrompt } from '@/core/benchmarks/prompt-schema';
import type { ModelClient } from '@/core/models/model-call';
import type { CaptureRecord, JudgeReply } from '@/core/records/record';
import { BASELINE_LIFE_MS, promptPins } from '@/core/runs/pins';
import { replayingJudge, replayingModel, reusedTrial, type Sign } from '@/core/runs/replay';
import type { RunSpec } from '@/core/runs/run';
import { trialLabels } from '@/core/runs/trial-record';
import type { TrialResult } from '@/core/runs/trial-result';
import type { Redact } from '@/core/secrets/redact-values';
import { storableText } from '@/core/text';
import { db } from '@/db/client';
import { generatedValue } from '@/db/generated-value';
import { runs } from '@/db/schema/runs';
import { trials } from '@/db/schema/trials';
import manifest from '@/package.json';
import { loadTrialRecords } from '@/services/runs/load-trial-records';
import { type RunRow, selectRuns } from '@/services/runs/run-rows';
import type { Requirements } from './environment';

export type ReplayedTrial = Pick<TrialResult, 'capture_id' | 'prompt_id' | 'trial' | 'errored'>;

interface Models {
  model: ModelClient;
  judge: Judge | null;
}

/** Has `run` make a trial with models that replay what they can, unless a stored trial can stand for it whole. */
export type WithReplay = (
  prompt: BenchmarkPrompt,
  trial: number,
  run: (models: Models) => Promise<CaptureRecord | null>,
) => Promise<CaptureRecord | null>;

interface ReplaySources {
  run: RunRow;
  spec: Pick<RunSpec, 'benchmark'>;
  needs: Requirements;
  live: Models;
  redact: Redact;
  /** In place of the trials of the run's `replay_of`. */
  replay?: readonly ReplayedTrial[];
}

function trialsOf(runId: string): Promise<ReplayedTrial[]> {
  const { capture_id, prompt_id, trial, errored } = trials;
  return db().select({ capture_id, prompt_id, trial, errored }).from(trials).where(eq(trials.run_id, runId));
}

/** Whether the run has pinned all that its tools can reach. No pin covers a service, or a program of the workspace. */
function isSelfContained({ spec: { benchmark }, needs: { plan, sandbox } }: ReplaySources): boolean {
  const reachesOut = benchmark.allow_hosts.length > 0 || plan.variables.some(({ size }) => size > 0);
  return !reachesOut && plan.servers.length === 0 && typeof benchmark.agent !== 'object' && !sandbox?.is_off;
}

/** Replies age from when the provider gave them, however often they have been replayed since. */
function hasExpired({ calls = [] }: CaptureRecord): boolean {
  const oldest = Date.now() - BASELINE_LIFE_MS;
  return calls.some(({ timestamp = '', recorded_at = timestamp }) => Date.parse(recorded_at) < oldest);
}

/**
 * Trial k of a prompt replays trial k of the run's baseline. A baseline in turn replays a stored run with the same pins,
 * and takes a self-contained trial that passed without running it. Every run's calls are hashed, so that any can be replayed.
 */
export async function openReplay(sources: ReplaySources): Promise<WithReplay> {
  const { run, spec, needs, live, redact } = sources;
  const { benchmark } = spec;
  const secret = await generatedValue('replay_secret');
  function signer(...fixed: unknown[]): Sign {
    const key = JSON.stringify([secret, manifest.version, run.team, fixed]);
    return (...values) => createHmac('sha256', key).update(JSON.stringify(values)).digest('hex').slice(0, 32);
  }
  const [agent, judge] = [needs.model, needs.judge].map((client) => client && modelAddress(client.model));
  const { sandbox } = needs;
  const machine = sandbox && [sandbox.program?.version, process.platform, process.version, loadSettings().sandbox];
  const [signCall, signVerdict] = [signer('call', agent), signer('verdict', judge)];
  const signTrial = isSelfContained(sources) ? signer('trial', run.pins, agent, judge, machine) : null;

  const [source] = run.replay_of ? await selectRuns(and(eq(runs.id, run.replay_of), eq(runs.team, run.team))) : [];
  const isStored = source !== undefined && source.group_id !== run.group_id;
  const scored = (sources.replay ?? (source ? await trialsOf(source.id) : [])).filter(({ errored }) => !errored);
  const captureIds = new Map(scored.map(({ prompt_id, trial, capture_id }) => [`${trial} ${prompt_id}`, capture_id]));
  const client = typeof benchmark.agent === 'string' && benchmark.agent !== BUILTIN ? benchmark.agent : null;

  async function recordOf(prompt: BenchmarkPrompt, trial: number): Promise<CaptureRecord> {
    const capture_id = captureIds.get(`${trial} ${storableText(prompt.id)}`);
    const record = capture_id === undefined ? undefined : (await loadTrialRecords([{ capture_id }])).get(capture_id);
    return !record || (isStored && hasExpired(record)) ? {} : record;
  }

  return async (prompt, trial, runWith) => {
    // With its results, so that a trial which has been scored again by other assertions no longer fits.
    const hashOf = ({ assertions = [] }: CaptureRecord): string | undefined =>
      signTrial?.(
        promptPins(benchmark, prompt),
        assertions.map(({ label, passed }) => [label, passed]),
      );
    const earlier = await recordOf(prompt, trial);
    // A failure may have been the machine's, such as a missing package, and would hide a regression for a week.
    const hasPassed = earlier.error === undefined && earlier.assertions?.every(({ passed }) => passed !== false);
    if (isStored && hasPassed && earlier.replay_hash !== undefined && earlier.replay_hash === hashOf(earlier))
      return reusedTrial(earlier, trialLabels(run, prompt.id, trial));

    const judge_replies: JudgeReply[] = [];
    const recorded = earlier.calls ?? [];
    const verdicts = Array.isArray(earlier.judge_replies) ? earlier.judge_replies : [];
    const record = await runWith({
      model: replayingModel(live.model, { recorded, sign: signCall, client, answerFrom: recordedAnswer }),
      judge: live.judge && replayingJudge(live.judge, verdicts, signVerdict, judge_replies),
    });
    if (!record?.assertions || record.errored !== undefined) return record;
    for (const reply of judge_replies) reply.text = redact(reply.text);
    return { ...record, replay_hash: hashOf(record), ...(judge_replies.length > 0 && { judge_replies }) };
  };
}
