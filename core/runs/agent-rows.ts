import { BUILTIN } from '@/core/agents/agent-choice';
import type { RunListing } from './run';

/** One agent on one model, as a group of runs tried it. */
export interface AgentRow {
  run: RunListing;
  /** Its baseline without skills, if one was asked for. */
  without: RunListing | undefined;
  /** The points that the skills add; null until both runs are complete. */
  gain: number | null;
}

type Setup = Pick<RunListing, 'purpose' | 'variant' | 'agent' | 'model'>;

function isWithoutSkills({ variant }: Setup): boolean {
  return /(?:^|, )no skills$/.test(variant ?? '');
}

function gainOf(run: RunListing, without: RunListing | undefined): number | null {
  if (run.status !== 'complete' || without?.status !== 'complete') return null;
  return run.score === null || without.score === null ? null : run.score - without.score;
}

/** Two commands that begin alike share a name, and are numbered. */
function agentKey({ agent, variant }: Setup): string {
  const numbered = variant?.split(`${agent} #`)[1];
  return `${agent ?? BUILTIN} #${numbered ? Number.parseInt(numbered, 10) : 1}`;
}

/** Whether two runs had the same agent and model. */
export function isSameSetup(a: Setup, b: Setup): boolean {
  return a.model === b.model && agentKey(a) === agentKey(b);
}

/** Of the runs that were started with `main`, those that try its skills on another agent or model. */
export function furtherSetups<Run extends Setup>(main: Setup, group: Run[]): Run[] {
  return group.filter((run) => run.purpose === main.purpose && !isWithoutSkills(run) && !isSameSetup(run, main));
}

/** Of those, each further agent's run on its first model. */
export function furtherAgents<Run extends Setup>(main: Setup, group: Run[]): Run[] {
  const others = furtherSetups(main, group).filter((run) => agentKey(run) !== agentKey(main));
  return others.filter((run) => others.find((first) => agentKey(first) === agentKey(run)) === run);
}

/** The agents of runs that were started together, the main run's first. Empty unless there are several. */
export function agentRows(group: RunListing[]): AgentRow[] {
  const main = group.find(({ variant, purpose }) => variant === null && purpose === 'benchmark');
  if (!main || furtherAgents(main, group).length === 0) return [];
  return [main, ...furtherSetups(main, group)].map((run) => {
    const variant = run === main ? 'no skills' : `${run.variant}, no skills`;
    const without = group.find((other) => other.variant === variant);
    return { run, without, gain: gainOf(run, without) };
  });
}
