import type { RunListing } from './run';

/** One agent on one model, as a group of runs tried it. */
export interface AgentRow {
  run: RunListing;
  /** Its baseline without skills, if one was asked for. */
  without: RunListing | undefined;
  /** The points that the skills add; null until both runs are complete. */
  gain: number | null;
}

function isWithoutSkills({ variant }: RunListing): boolean {
  return /(?:^|, )no skills$/.test(variant ?? '');
}

function gainOf(run: RunListing, without: RunListing | undefined): number | null {
  if (run.status !== 'complete' || without?.status !== 'complete') return null;
  return run.score === null || without.score === null ? null : run.score - without.score;
}

/** The agents of runs that were started together, the main run's first. Empty unless there are several. */
export function agentRows(group: RunListing[]): AgentRow[] {
  const main = group.find(({ variant, purpose }) => variant === null && purpose === 'benchmark');
  if (!main) return [];
  const beside = group.filter((run) => run.purpose === 'benchmark' && run !== main && !isWithoutSkills(run));
  // Two commands that begin alike share a name, and are numbered.
  const isOtherAgent = ({ agent, variant }: RunListing): boolean =>
    agent !== main.agent || variant?.startsWith(`${agent} #`) === true;
  if (!beside.some(isOtherAgent)) return [];
  return [main, ...beside.filter((run) => isOtherAgent(run) || run.model !== main.model)].map((run) => {
    const variant = run === main ? 'no skills' : `${run.variant}, no skills`;
    const without = group.find((other) => other.variant === variant);
    return { run, without, gain: gainOf(run, without) };
  });
}
