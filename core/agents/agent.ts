import { hasLastEvent } from '@/core/dialects/last-event';
import type { ModelAnswer, ModelClient } from '@/core/models/model-call';
import { whyUnfinished } from '@/core/models/unfinished-reply';
import type { ToolCall } from '@/core/records/capture';
import type { CaptureRecord } from '@/core/records/record';
import type { Sandbox } from '@/core/sandbox/sandbox';
import type { TrialTools } from '@/core/tools/toolbox';

/** One trial's work. */
export interface AgentTask {
  /** The user's messages. Each is sent once the agent has answered the one before. */
  messages: readonly string[];
  /** The trial ends as soon as the agent has loaded a skill, or begun without one. */
  routing_only?: boolean;
  /** Metered, and the only way to a provider. */
  model: ModelClient;
  tools: TrialTools;
  /** It holds the pinned skills. Null for a trial without a folder. */
  sandbox: Sandbox | null;
  /** Aborted with a `TrialFailure` or an `Outage`, it ends the trial as failed or errored. Any other reason stops it. */
  signal: AbortSignal;
}

/** Ends a trial through the agent's own fault, as when it runs out of time. */
export class TrialFailure extends Error {
  override readonly name = 'TrialFailure';
}

/** Ends a trial that a connector cannot serve. */
export class Outage extends Error {
  override readonly name = 'Outage';
}

/** `failed` is the agent's own doing, `errored` a provider's or connector's, and `stopped` ours: a cancel or the spending cap. */
export type AgentEnding =
  { kind: 'answered' } | { kind: 'failed' | 'errored'; message: string } | { kind: 'stopped'; cause: unknown };

export interface AgentTranscript {
  /** Every model call, the one with the last reply at the end. */
  answers: ModelAnswer[];
  /** Under the built-in agent's names for them. */
  tool_calls: ToolCall[];
  /** Set where the agent's last reply need not be the model's. */
  reply?: string;
  earlier_replies?: CaptureRecord['earlier_replies'];
  ending: AgentEnding;
}

/** The built-in loop, a coding client or any command. It knows nothing of scores, and holds no provider's key. */
export interface Agent {
  /** Where it finds skills, relative to the sandbox's home folder. */
  skills_folder: string;
  /** The files and folders of this machine that its program needs. */
  paths: string[];
  /** Never rejects. */
  run(task: AgentTask): Promise<AgentTranscript>;
}

export function endingFor(cause: unknown): AgentEnding {
  if (cause instanceof Outage) return { kind: 'errored', message: cause.message };
  return cause instanceof TrialFailure ? { kind: 'failed', message: cause.message } : { kind: 'stopped', cause };
}

/** How a trial ends if its agent has nothing better than this answer; null if the model finished it. */
export function endingAt({ failure, exchange: { reply }, response }: ModelAnswer): AgentEnding | null {
  if (failure?.kind === 'context') return { kind: 'failed', message: `Ran out of context: ${failure.message}` };
  if (failure?.kind === 'filtered') return { kind: 'failed', message: `Filtered by the provider: ${failure.message}` };
  if (failure) return { kind: 'errored', message: failure.message };
  const unfinished = whyUnfinished(reply);
  if (unfinished) return { kind: 'failed', message: `The reply ${unfinished}` };
  const isStream = response?.content_type.includes('event-stream');
  if (response && isStream && reply.stop_reason === null && !hasLastEvent(response.text))
    return { kind: 'errored', message: 'The reply was cut off: its stream ended early' };
  return null;
}

export function outOfIterations(max_iterations: number): TrialFailure {
  return new TrialFailure(`No final answer within max_iterations (${max_iterations})`);
}
