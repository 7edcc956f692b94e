import { join } from 'node:path';
import type { OpenSandbox } from '@/adapters/sandbox/open-sandbox';
import {
  type Agent,
  type AgentEnding,
  type AgentTask,
  type AgentTranscript,
  endingAt,
  endingFor,
} from '@/core/agents/agent';
import type { ClientSetup, ClientTurn } from '@/core/agents/coding-client';
import { isChoice, NOT_RUN } from '@/core/agents/skill-choice';
import { callsInExchanges } from '@/core/agents/turn-output';
import { connectorListing } from '@/core/benchmarks/attached';
import { visibleText } from '@/core/dialects/parts';
import { asObject } from '@/core/json';
import type { ModelAnswer, ModelClient } from '@/core/models/model-call';
import type { Exchange, ToolCall } from '@/core/records/capture';
import { flattenCalls, type NestedCall } from '@/core/records/inner-calls';
import { READ_SKILL, RUN_CODE } from '@/core/records/tool-names';
import type { CommandResult } from '@/core/sandbox/sandbox';
import { type Redact, redactJson } from '@/core/secrets/redact-values';
import { excerpt } from '@/core/text';
import type { ToolSpec } from '@/core/tools/tool-source';
import type { TrialTools } from '@/core/tools/toolbox';
import { openRelay } from './model-relay';
import { OTHER_TOOLS, openToolServer } from './tool-server';

/** How one program is started and understood. */
export interface Driver {
  label: string;
  skills_folder: string;
  paths: string[];
  /** See `CodingClient`. */
  hides_tool_definitions?: boolean;
  /** How much of its standard output is read. */
  kept_bytes: number;
  files(setup: ClientSetup): Record<string, string>;
  command(
    setup: ClientSetup,
    message: string,
    turn: number,
  ): { command: string[]; input: string; env: Record<string, string> };
  /** Its tool calls come under the built-in agent's names. */
  read(setup: ClientSetup, message: string, stdout: string, exchanges: Exchange[]): ClientTurn;
  /** Gives those names to calls that the model has asked for, whether or not the program has made them. */
  rename(setup: ClientSetup, calls: ToolCall[]): ToolCall[];
}

export interface ProgramSettings
  extends Pick<ClientSetup, 'model' | 'dialect' | 'token_variable' | 'skills' | 'system_prompt'> {
  max_iterations: number;
  redact: Redact;
  /** Whether the program gets this one of the trial's tools. It has a shell and file tools of its own. */
  offers(tool: ToolSpec): boolean;
}

/** The program knows where a call to one of our tools belongs among its others, and we know exactly how it went. */
function withServedCalls(reported: ToolCall[], served: NestedCall[]): ToolCall[] {
  const left = [...served];
  const merged = reported.map((call) => {
    const candidates = call.own ? [] : left.filter(({ name }) => name === call.name);
    const given = JSON.stringify(call.arguments);
    const same = candidates.find((candidate) => JSON.stringify(candidate.arguments) === given) ?? candidates[0];
    if (same === undefined) return call;
    left.splice(left.indexOf(same), 1);
    return { ...call, ...same, id: call.id };
  });
  return flattenCalls([...merged, ...left]);
}

/** The answer that a turn stands on: the last, unless that is a call on the side and the reply came from an earlier one. */
function finalAnswer(answers: ModelAnswer[], reply: string): ModelAnswer | undefined {
  const last = answers.at(-1);
  if (last?.failure || reply.trim() === '') return last;
  const gaveReply = ({ exchange: { reply: given } }: ModelAnswer): boolean =>
    visibleText(given.parts).trim() === reply.trim() && !given.parts.some(({ type }) => type === 'tool_call');
  return answers.findLast(gaveReply) ?? last;
}

/** Why a turn that nothing broke off has no answer; null if it has one. */
function endingOf(label: string, result: CommandResult, turn: ClientTurn, last?: ModelAnswer): AgentEnding | null {
  if (result.limit !== null) return { kind: 'failed', message: `${label} was stopped: ${result.limit}` };
  const early = last && endingAt(last);
  if (early) return early;
  if (result.code === 0 && turn.error === null) return null;
  const reason = excerpt(turn.error ?? result.errors.trim().slice(-400).toWellFormed(), 400);
  const message = `${label} ${result.code === 0 ? 'gave up' : `ended with exit code ${result.code}`}${reason && `: ${reason}`}`;
  // A program that never reached the model has not tried the skill.
  return { kind: last === undefined ? 'errored' : 'failed', message };
}

/** A client may show its model only the name of `run_code`, which says nothing of the servers behind it. */
function codeListing({ code_servers = [], tools }: TrialTools, { hides_tool_definitions }: Driver): string {
  const servers = connectorListing(code_servers.map((name) => ({ name, load: 'code', description: '' })));
  const runCode = tools.find(({ name, connector }) => name === RUN_CODE && connector === null);
  if (!servers || !runCode || !hides_tool_definitions) return servers;
  const { description } = asObject(asObject(runCode.input_schema.properties).code);
  const call = `${RUN_CODE} is the MCP tool mcp__${OTHER_TOOLS}__${RUN_CODE}({code: string}). All that follows holds only within that string.`;
  return [servers, call, runCode.description, `code: ${description}`].join('\n');
}

function asChosen(call: ToolCall): ToolCall {
  return { ...call, result: call.name === READ_SKILL ? 'Chosen. The trial ends here.' : NOT_RUN, own: true };
}

/** An agent that is a program in the trial's sandbox, run once for each message. */
export function programAgent(driver: Driver, settings: ProgramSettings): Agent {
  const { max_iterations, redact, offers, ...fixed } = settings;

  async function run(task: AgentTask): Promise<AgentTranscript> {
    const { messages, tools, sandbox: given, signal } = task;
    const sandbox = given as OpenSandbox;
    const killer = new AbortController();
    let ending: AgentEnding | null = null;
    const end = (reason: AgentEnding): void => {
      ending ??= reason;
      killer.abort();
    };
    const onAbort = (): void => end(endingFor(signal.reason));
    signal.addEventListener('abort', onAbort);
    if (signal.aborted) onAbort();

    let choice: { exchange: Exchange; calls: ToolCall[] } | undefined;
    /** The reply that shows the agent's choice never reaches the program, so nothing in it is run. */
    const untilChoice: ModelClient = {
      ...task.model,
      async call(call, callSignal) {
        killer.signal.throwIfAborted();
        const answer = await task.model.call(call, callSignal);
        const calls = driver.rename(setup, callsInExchanges([answer.exchange]));
        if (ending !== null || endingAt(answer) || !isChoice(calls, answer.exchange.reply.parts)) return answer;
        choice = { exchange: answer.exchange, calls: calls.map(asChosen) };
        end({ kind: 'answered' });
        return { ...answer, response: undefined };
      },
    };
    const model = task.routing_only ? untilChoice : task.model;
    const relay = openRelay({ model, model_name: fixed.model, max_iterations, redact, signal, onEnding: end });
    const server = openToolServer(tools, tools.tools.filter(offers), sandbox.origin, killer.signal);
    const { folder, home, origin } = sandbox;
    const setup: ClientSetup = {
      ...fixed,
      system_prompt: [fixed.system_prompt, codeListing(tools, driver)].filter(Boolean).join('\n\n'),
      relay: origin,
      key: relay.placeholder,
      home,
      folder,
      servers: server.servers,
    };
    const tool_calls: ToolCall[] = [];
    const earlier_replies: NonNullable<AgentTranscript['earlier_replies']> = [];
    let reply = '';

    async function send(message: string, index: number): Promise<void> {
      if (index > 0) earlier_replies.push({ text: reply, after_calls: tool_calls.length });
      const earlier = new Set(await relay.answers());
      const { command, ...options } = driver.command(setup, message, index);
      const streams = { separate_errors: true, kept_bytes: driver.kept_bytes };
      const result = await sandbox.run(command, { ...options, ...streams }, killer.signal);
      const answers = (await relay.answers()).filter(
        (answer) => !earlier.has(answer) && answer.exchange !== choice?.exchange,
      );
      const turn = driver.read(
        setup,
        message,
        result.output,
        answers.map(({ exchange }) => exchange),
      );
      tool_calls.push(...withServedCalls(redactJson(turn.tool_calls, redact), await server.takeCalls()));
      tool_calls.push(...redactJson(choice?.calls ?? [], redact));
      reply = choice ? '' : redact(turn.reply);
      ending ??= redactJson(endingOf(driver.label, result, turn, finalAnswer(answers, turn.reply)), redact);
    }

    sandbox.serve((request, response) => void (server.handle(request, response) || relay.handle(request, response)));
    try {
      await sandbox.write(
        Object.entries(driver.files(setup)).map(([path, content]) => ({ path: join(home, path), content })),
      );
      for (const [index, message] of messages.entries()) if (ending === null) await send(message, index);
    } catch (error) {
      end({ kind: 'failed', message: (error as Error).message });
    }
    sandbox.serve(null);
    signal.removeEventListener('abort', onAbort);
    return {
      answers: await relay.answers(),
      tool_calls,
      reply,
      earlier_replies,
      ending: ending ?? { kind: 'answered' },
    };
  }

  return { skills_folder: driver.skills_folder, paths: driver.paths, run };
}
