import type { Part, ToolCall } from '@/core/capture/capture';
import { jsonText } from '@/core/dialects/parts';
import { isObject } from '@/core/json';
import type { ModelAnswer, ModelCall, ModelClient, Turn } from '@/core/models/model-call';
import { excerpt } from '@/core/text';
import { failedCall, type ToolOutcome } from '@/core/tools/tool-source';
import type { TrialTools } from '@/core/tools/toolbox';

export interface AgentTask extends Pick<ModelCall, 'system' | 'temperature' | 'max_output_tokens'> {
  /** The user's messages. Each is sent once the model has answered the one before. */
  messages: readonly string[];
  max_iterations: number;
}

/** `failed` is the agent's own doing, `errored` the provider's, and `stopped` ours: a cancel or the spending cap. */
type AgentEnding =
  { kind: 'answered' } | { kind: 'failed' | 'errored'; message: string } | { kind: 'stopped'; cause: unknown };

export interface AgentTranscript {
  answers: ModelAnswer[];
  tool_calls: ToolCall[];
  ending: AgentEnding;
}

type AskedCall = Extract<Part, { type: 'tool_call' }>;

function attempt(call: AskedCall, tools: TrialTools, signal?: AbortSignal): ToolOutcome | Promise<ToolOutcome> {
  if (isObject(call.arguments)) return tools.call(call.name, call.arguments, signal);
  return failedCall(`the arguments are not a JSON object: ${excerpt(jsonText(call.arguments), 200)}`);
}

async function callTool(call: AskedCall, tools: TrialTools, signal?: AbortSignal): Promise<ToolCall> {
  const started = performance.now();
  const outcome = await attempt(call, tools, signal);
  const duration_ms = Math.round(performance.now() - started);
  return {
    id: call.id,
    name: call.name,
    arguments: call.arguments,
    ...outcome,
    duration_ms,
    duration_estimated: false,
  };
}

/** Lets the model work through a task with its tools. It knows nothing of scores, and never rejects. */
export async function runAgent(
  { messages, max_iterations, ...settings }: AgentTask,
  model: ModelClient,
  tools: TrialTools,
  signal?: AbortSignal,
): Promise<AgentTranscript> {
  const answers: ModelAnswer[] = [];
  const tool_calls: ToolCall[] = [];
  const turns: Turn[] = [];

  async function answerMessage(text: string): Promise<AgentEnding> {
    turns.push({ role: 'user', text });
    while (answers.length < max_iterations) {
      const answer = await model.call({ ...settings, turns, tools: tools.tools }, signal);
      answers.push(answer);
      const { failure } = answer;
      if (failure?.kind === 'context') return { kind: 'failed', message: `Ran out of context: ${failure.message}` };
      if (failure) return { kind: 'errored', message: failure.message };

      turns.push(answer.turn);
      const asked = answer.exchange.reply.parts.filter((part) => part.type === 'tool_call');
      if (asked.length === 0) return { kind: 'answered' };

      const made = await Promise.all(asked.map((call) => callTool(call, tools, signal)));
      signal?.throwIfAborted();
      tool_calls.push(...made);
      turns.push({
        role: 'tool',
        answers: made.map(({ id, name, result, error }) => ({
          id,
          name,
          text: result ?? '',
          is_error: error !== null,
        })),
      });
    }
    return { kind: 'failed', message: `No final answer within max_iterations (${max_iterations})` };
  }

  let ending: AgentEnding = { kind: 'answered' };
  for (const text of messages) {
    ending = await answerMessage(text).catch((cause: unknown) => ({ kind: 'stopped' as const, cause }));
    if (ending.kind !== 'answered') break;
  }
  return { answers, tool_calls, ending };
}
