import type { LoopStopReason } from '@/core/loops/loop';
import { isPlateau, meetsTarget, pointOf } from '@/core/loops/loop-progress';
import { isFailing } from '@/core/proposals/choose-evidence';
import { Outage, PossibleOutage } from '@/core/proposals/outage';
import { idsOf, trialsOn } from '@/core/proposals/splits';
import { likeliestSkill } from '@/core/proposals/trial-activity';
import { finishBaseline } from '@/services/proposals/steps/evaluate';
import { withoutOutage } from '@/services/proposals/steps/outage-check';
import { loadActivity } from '@/services/runs/load-activity';
import { getSkillVersion } from '@/services/skills/get-version';
import { beginAnew, type LoopContext, reserveFor, testAt } from './loop-context';
import { playRound, type Search } from './play-round';

const NOTHING_TO_LEARN =
  'Only test prompts fall short of the target, and the proposer is never shown those. Add prompts like them with "split: train".';

const NOTHING_FAILS =
  'No trial that the proposer may learn from fails. The score is under the target through tool calls that were slow, empty or made up for.';

/** The place in a loop of the check on its first run. */
const START = 'start';

export interface Stop {
  stop_reason: LoopStopReason;
  message?: string;
}

/** Runs the skill as it is, and settles which of the benchmark's skills the loop works on. */
export async function openSearch(context: LoopContext): Promise<Search> {
  const { run, splits, task } = context;
  const first = await finishBaseline(context);
  // Any of the run's own versions leaves its skills as they are.
  const asRun = { version: { id: run.skills[0]?.version_id ?? '' }, reviewed: true };
  const trials = await testAt(context, START, [], (own) => withoutOutage(own, asRun, first));
  const activity = await loadActivity(trials);
  const train = idsOf(splits.train);
  const names = run.skills.map(({ name }) => name);
  const training = activity.filter(({ trial }) => train.has(trial.prompt_id));
  const skill = task.row.skill ?? likeliestSkill(names, training);
  const version = await getSkillVersion(context.actor, run.skills.find(({ name }) => name === skill)?.version_id ?? '');
  const seen = trialsOn(idsOf([...splits.train, ...splits.validation]), trials);
  await task.save({ skill, start: pointOf(seen) });
  return {
    base: { version, trials },
    leader: { version, trials: seen, standing: null },
    permitted: activity.flatMap(({ kinds }) => kinds),
    history: task.row.history,
  };
}

function stopAfter({ task: { row } }: LoopContext, { base, leader, history }: Search, round: number): Stop | null {
  if (round < row.rounds) return null;
  if (row.stop_reason !== null) return { stop_reason: row.stop_reason };
  const isMet = meetsTarget(pointOf(leader.trials), row.target);
  if (isMet && (leader.standing || meetsTarget(pointOf(base.trials), row.target))) return { stop_reason: 'target' };
  if (!leader.trials.some(isFailing))
    return { stop_reason: 'plateau', message: isMet ? NOTHING_TO_LEARN : NOTHING_FAILS };
  if (round >= row.max_rounds) return { stop_reason: 'rounds' };
  return isPlateau(history, round) ? { stop_reason: 'plateau' } : null;
}

/** Round after round until one of the stops. The budget and a cancel end it with a `RunStop`. */
export async function playRounds(context: LoopContext, search: Search): Promise<Stop> {
  let doubt: PossibleOutage | undefined;
  async function fail(error: unknown): Promise<never> {
    // The first run may have met the same outage. While nothing stands on it, it can be checked again.
    if (error instanceof Outage && !search.leader.standing) await beginAnew(context, START);
    throw error;
  }
  for (let round = 0; ; round++) {
    const stop = stopAfter(context, search, round);
    if (stop && doubt && !search.leader.standing) return fail(doubt);
    if (stop) return stop;
    if (search.leader.standing) reserveFor(context, trialsOn(idsOf(context.splits.test), search.base.trials));
    await playRound(context, search, round + 1).catch(async (error: unknown) => {
      const entry = search.history.find((each) => each.round === round + 1 && each.status === 'testing');
      if (!(error instanceof PossibleOutage) || !entry) return fail(error);
      // Another edit may find the fault. This one keeps its status, so that a resumed loop tests it again.
      entry.reason = error.evidence;
      doubt = error;
    });
  }
}
