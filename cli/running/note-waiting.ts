import { note } from '@/cli/output';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { describeStop } from '@/core/gateway/stopping-budget';
import { listStops } from '@/services/budgets/stopping-budgets';
import { countWorkers } from '@/services/tasks/workers';

/** Why the queued work of these teams is paused, one text for each team that is stopped. */
export async function whyPaused(teams: string[]): Promise<string[]> {
  const stops = (await listStops(LOCAL_ACTOR)).filter(({ team }) => teams.includes(team));
  return stops.map((stop) => describeStop(stop, 'its queued work is paused'));
}

/** For a command that ends with these teams' work in the queue. `what` is such as "The run". */
export async function noteIfWaiting(what: string, teams: string[]): Promise<void> {
  for (const reason of await whyPaused(teams)) note(reason);
  if ((await countWorkers()) > 0) return;
  note(`No worker is running. ${what} stays in the queue, and starts when \`skillgauge serve\` or \`worker\` does.`);
}

/** A command that calls models itself does so with its user's own keys, so no budget stops it. */
export async function noteIfOverBudget(team: string): Promise<void> {
  if ((await whyPaused([team])).length > 0)
    note(
      "Warning: The team's monthly budget is spent. That does not stop this command, and what it spends counts too.",
    );
}
