import type { RunListing } from './run';

export type RunAgent = Pick<RunListing, 'agent' | 'agent_version'>;

/** Such as `codex 0.177.4`. Null for the built-in agent, which is the default, and for a run that names none. */
export function agentName({ agent, agent_version }: Partial<RunAgent>): string | null {
  if (!agent || agent === 'builtin') return null;
  return agent_version ? `${agent} ${agent_version}` : agent;
}

/** For where the built-in agent has to be told from others. */
export function anyAgentName(run: Partial<RunAgent>): string {
  return agentName(run) ?? 'builtin';
}
