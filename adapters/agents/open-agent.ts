import { dialectOf, providerOf } from '@/adapters/models/endpoint';
import { locateProgram } from '@/adapters/sandbox/locate-program';
import type { Agent } from '@/core/agents/agent';
import {
  type AgentChoice,
  agentLabel,
  BUILTIN,
  type ModelFit,
  modelsFor,
  sharedDialect,
} from '@/core/agents/agent-choice';
import { CLIENTS } from '@/core/agents/clients';
import type { CodingClient } from '@/core/agents/coding-client';
import type { Benchmark } from '@/core/benchmarks/benchmark';
import { SkillgaugeError } from '@/core/errors';
import { isVendorHost } from '@/core/models/providers';
import { AGENT_TOOLS, HTTP_REQUEST, SEARCH_TOOLS } from '@/core/records/tool-names';
import type { Pairing } from '@/core/runs/run-variants';
import type { Redact } from '@/core/secrets/redact-values';
import type { ToolSpec } from '@/core/tools/tool-source';
import { clientDriver, clientVersion, locateClient } from './client-driver';
import { commandDriver } from './command-driver';
import { type Driver, programAgent } from './program-agent';

/** A coding client or a command, found on this machine. */
export interface AgentProgram {
  /** Null for a command. */
  version: string | null;
  /** The client's own token variable, if that is what signs its calls. */
  token_variable: string | null;
  agent(skills: string[], redact: Redact): Agent;
}

function clientOf(agent: AgentChoice): CodingClient | null {
  return typeof agent === 'string' && agent !== BUILTIN ? CLIENTS[agent] : null;
}

function fitOf(model: string): ModelFit {
  const { provider, name } = providerOf(model);
  const { api, base_url, cloud } = provider;
  // Of the clouds, only Azure takes Claude's requests as a client writes them.
  return {
    dialect: cloud === 'azure' ? dialectOf(provider, name) : api,
    is_custom: cloud === null && !isVendorHost(base_url),
  };
}

/** Each agent with each model that it can use. Throws for an agent that can use none. */
export function pairAgents(agents: AgentChoice[], models: string[]): Pairing[] {
  const fits = new Map(models.map((model) => [model, fitOf(model)]));
  return agents.flatMap((agent) => {
    const client = clientOf(agent);
    const usable = client ? modelsFor(client.dialects, fits) : models;
    if (usable.length > 0) return usable.map((model) => ({ agent, model }));
    const reason = `it speaks ${client?.dialects.join(' or ')}. Add a model for it, under "models" or with --model.`;
    throw new SkillgaugeError('invalid', `The agent ${agentLabel(agent)} cannot use ${models.join(' or ')}: ${reason}`);
  });
}

/** Throws if the agent's program is missing. */
export function findDriver(
  agent: AgentChoice,
  folder: string,
  hidden: string[],
): { driver: Driver; version(): Promise<string | null> } {
  const client = clientOf(agent);
  if (client) {
    const program = locateClient(client, hidden);
    return { driver: clientDriver(client, program), version: () => clientVersion(client, program, hidden) };
  }
  const command = typeof agent === 'string' ? [] : agent.command;
  const program = locateProgram(command, folder, hidden);
  if (program) return { driver: commandDriver(agentLabel(agent), program), version: async () => null };
  const where = command[0]?.includes('/') ? 'Paths are relative to the benchmark file.' : 'It is not on the PATH.';
  throw new SkillgaugeError('not_found', `The agent's command "${command[0]}" was not found. ${where}`);
}

/** `folder` is what a command's paths are relative to. Throws if the program is missing or does not start. */
export async function openAgentProgram(benchmark: Benchmark, folder: string, hidden: string[]): Promise<AgentProgram> {
  const { agent = BUILTIN, max_iterations, prompts } = benchmark;
  const mocks = [...benchmark.mocks, ...prompts.flatMap((prompt) => prompt.mocks)];
  const mocked = mocks.find(({ tool, connector }) => !connector && AGENT_TOOLS.includes(tool));
  if (mocked) {
    const reason = `${agentLabel(agent)} runs that tool itself. Remove the mock, or use the built-in agent.`;
    throw new SkillgaugeError('invalid', `"${mocked.tool}" cannot be mocked: ${reason}`);
  }
  const named = [...mocks, ...prompts.flatMap(({ asserts }) => asserts)];
  const usesHttp = named.some((use) =>
    'tools' in use ? use.tools.includes(HTTP_REQUEST) : 'tool' in use && use.tool === HTTP_REQUEST,
  );
  const withheld = [...AGENT_TOOLS, SEARCH_TOOLS, ...(usesHttp ? [] : [HTTP_REQUEST])];
  const offers = ({ name }: ToolSpec): boolean => !withheld.includes(name);

  const { provider, name: model } = providerOf(benchmark.model);
  const { dialects = [provider.api], token_variables = [] } = clientOf(agent) ?? {};
  const dialect = sharedDialect(dialects, provider.api) ?? dialects[0] ?? provider.api;
  // A token is its vendor's, so it goes to no provider that the settings add.
  const lacksKey = provider.api_key_env !== null && !process.env[provider.api_key_env];
  const mayUseToken = lacksKey && dialect.startsWith(provider.name);
  const token_variable = token_variables.find((variable) => mayUseToken && process.env[variable]) ?? null;

  const { driver, version } = findDriver(agent, folder, hidden);
  const settings = { model, dialect, token_variable, max_iterations, offers };
  return {
    version: await version(),
    token_variable,
    agent: (skills, redact) =>
      programAgent(driver, { ...settings, skills, redact, system_prompt: redact(benchmark.system_prompt) }),
  };
}
