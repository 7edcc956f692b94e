import pLimit from 'p-limit';
import {
  type Agent,
  type AgentEnding,
  type AgentTranscript,
  endingAt,
  endingFor,
  outOfIterations,
} from '@/core/agents/agent';
import { isChoice, NOT_RUN } from '@/core/agents/skill-choice';
import type { Benchmark } from '@/core/benchmarks/benchmark';
import { asObject } from '@/core/json';
import type { ModelAnswer, ModelCall, ModelClient, Turn } from '@/core/models/model-call';
import type { ToolCall } from '@/core/records/capture';
import { flattenCalls } from '@/core/records/inner-calls';
import { AGENT_TOOLS, BASH, READ_SKILL } from '@/core/records/tool-names';
import { FOLDER_NOTE } from '@/core/tools/folder-tools';
import { timedCall } from '@/core/tools/timed-call';
import type { Toolbox, TrialTools } from '@/core/tools/toolbox';

export interface LoopTask extends Pick<ModelCall, 'system' | 'temperature' | 'max_output_tokens' | 'reasoning_effort'> {
  /** The user's messages. Each is sent once the model has answered the one before. */
  messages: readonly string[];
  max_iterations: number;
  routing_only?: boolean;
  /** The skills that are listed for a `routing_only` trial, and have no text to load. */
  sibling_skills?: Benchmark['sibling_skills'];
}

/** Of the calls that show the agent's choice, only loads are made. */
function loadsOnly(tools: TrialTools, siblings: LoopTask['sibling_skills'] = []): Pick<TrialTools, 'call'> {
  const isSibling = (args: unknown): boolean => siblings.some(({ name }) => name === asObject(args).name);
  return {
    call: async (name, args, ...rest) =>
      name === READ_SKILL && !isSibling(args)
        ? tools.call(name, args, ...rest)
        : { result: NOT_RUN, error: null, own: true },
  };
}

/** Lets the model work through a task with its tools. It knows nothing of scores, and never rejects. */
export async function runAgent(
  { messages, max_iterations, routing_only, sibling_skills, ...settings }: LoopTask,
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
      const offered = tools.tools;
      const answer = await model.call({ ...settings, turns, tools: offered, deferred: tools.deferred }, signal);
      answers.push(answer);
      const early = endingAt(answer);
      if (early) return early;

      turns.push(answer.turn);
      const asked = answer.exchange.reply.parts.filter((part) => part.type === 'tool_call');
      if (asked.length === 0) return { kind: 'answered' };

      // Calls on the folder are meant in order, as when the model writes a script and runs it.
      const inOrder = asked.some(({ name }) => name !== READ_SKILL && AGENT_TOOLS.includes(name));
      const chooses = routing_only && isChoice(asked, asked);
      const allowed = chooses ? loadsOnly(tools, sibling_skills) : tools;
      const made = await pLimit(inOrder ? 1 : Infinity).map(asked, (call) => timedCall(call, allowed, signal));
      for (const call of flattenCalls(made)) tool_calls.push(call);
      signal?.throwIfAborted();
      // A model that has only misspelt a skill's name tries again.
      if (chooses && made.some(({ error }) => error === null)) return { kind: 'answered' };
      turns.push({
        role: 'tool',
        loaded: tools.tools.slice(offered.length).map(({ name }) => name),
        answers: made.map(({ id, name, result, error }) => ({
          id,
          name,
          text: result ?? '',
          is_error: error !== null,
        })),
      });
    }
    throw outOfIterations(max_iterations);
  }

  let ending: AgentEnding = { kind: 'answered' };
  for (const text of messages) {
    ending = await answerMessage(text).catch(endingFor);
    if (ending.kind !== 'answered') break;
  }
  return { answers, tool_calls, ending };
}

/** The built-in agent: that loop, with a system prompt that lists the skills and connectors. */
export function builtinAgent(benchmark: Benchmark, toolbox: Toolbox): Agent {
  const { system_prompt, max_iterations, temperature, max_output_tokens, reasoning_effort } = benchmark;
  return {
    skills_folder: 'skills',
    paths: [],
    run({ messages, routing_only, model, tools, sandbox, signal }) {
      const hasShell = sandbox !== null && tools.tools.some(({ name, connector }) => name === BASH && !connector);
      const listing = (routing_only && toolbox.routing_listing) || toolbox.skill_listing;
      const sections = [toolbox.redact(system_prompt), listing, toolbox.connector_listing];
      const system = [...sections, hasShell && FOLDER_NOTE].filter(Boolean).join('\n\n') || null;
      const task = { system, messages, routing_only, max_iterations, temperature, max_output_tokens, reasoning_effort };
      return runAgent({ ...task, sibling_skills: benchmark.sibling_skills }, model, tools, signal);
    },
  };
}
