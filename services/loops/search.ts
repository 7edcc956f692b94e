import type { LoopCandidate, LoopStopReason } from '@/core/loops/loop';
import { byMerit, isPlateau, lessonsOf, meetsTarget, pointOf, trialsAfter } from '@/core/loops/loop-progress';
import { isFailing } from '@/core/proposals/choose-evidence';
import { Outage, PossibleOutage } from '@/core/proposals/outage';
import type { RejectedEdit } from '@/core/proposals/proposer-request';
import { idsOf, trialsOn } from '@/core/proposals/splits';
import { likeliestSkill } from '@/core/proposals/trial-activity';
import type { TrialResult } from '@/core/runs/trial-result';
import type { SkillVersion } from '@/core/skills/skill';
import { draftCandidate } from '@/services/proposals/steps/ask-proposer';
import { finishBaseline } from '@/services/proposals/steps/evaluate';
import { withoutOutage } from '@/services/proposals/steps/outage-check';
import { rejectedBefore } from '@/services/proposals/steps/rejected-edits';
import { type TestProgress, validateCandidate } from '@/services/proposals/steps/test-candidate';
import { loadActivity } from '@/services/runs/load-trial-records';
import { getSkillVersion } from '@/services/skills/get-version';
import { type LoopContext, reserveFor, restartTest, testAt } from './loop-context';

/** Edits of this loop that are shown in full. The rest of the room is for those that reviewers turned down. */
const OWN_REJECTED = 3;

/** The best version so far. */
interface Leader {
  version: SkillVersion;
  /** Of the training and validation prompts. */
  trials: TrialResult[];
  /** How it fared against the leader before it; null for the version that the loop began with. */
  progress: TestProgress | null;
}

export interface Search {
  /** The version that the loop began with, and its trials of every prompt. */
  base: Pick<Leader, 'version' | 'trials'>;
  leader: Leader;
  /** The kinds of call that the base made, which are all that a candidate may use to change things. */
  permitted: string[];
  history: LoopCandidate[];
}

async function writeCandidate(
  context: LoopContext,
  { base, leader, history }: Search,
  round: number,
): Promise<LoopCandidate> {
  const skill = leader.version;
  const training = trialsOn(idsOf(context.splits.train), leader.trials);
  const own = history.flatMap(({ edits, reason }): RejectedEdit[] =>
    reason !== null && edits.length > 0 ? [{ edits, reason }] : [],
  );
  const { candidate, refusal, ...written } = await draftCandidate(context, {
    step: `${context.task.row.id}-${history.length + 1}`,
    skill,
    objective: training.some(isFailing) ? 'score' : 'tokens',
    activity: await loadActivity(training),
    rejected: own.slice(-OWN_REJECTED).reverse(),
    lessons: lessonsOf(history),
  });
  const isRepeat = [base.version.id, ...history.map(({ version_id }) => version_id)].includes(candidate?.id ?? '');
  // With the edits that were kept, it may add up to a proposal that a reviewer has rejected.
  const rejection =
    candidate && skill !== base.version ? await rejectedBefore(context.actor, base.version, candidate) : null;
  const reason = isRepeat ? 'The same text has been tried before.' : (refusal ?? rejection);
  const version_id = reason === null ? (candidate?.id ?? null) : null;
  return { ...written, round, status: reason ? 'discarded' : 'testing', reason, version_id, point: null, refused: [] };
}

/** Fills in how the entry did, and returns it as a leader if it beats the present one. */
async function testCandidate(
  context: LoopContext,
  search: Search,
  entry: LoopCandidate,
  id: string,
): Promise<Leader | null> {
  const { leader, history } = search;
  const save = ({ policy }: LoopContext): Promise<void> => {
    entry.refused = [...new Set([...entry.refused, ...policy.refused])];
    return context.task.save({ history });
  };
  entry.reason = null;
  const version = await getSkillVersion(context.actor, id);
  const contenders = {
    baseline: { version: leader.version, reviewed: leader.progress === null },
    candidate: { version, reviewed: false },
    baseline_trials: leader.trials,
  };
  const batch = new Set(entry.evidence.map(({ prompt_id }) => prompt_id));
  const progress = await testAt(context, String(history.indexOf(entry) + 1), search.permitted, async (own) => {
    const result = await validateCandidate({ ...own, onRun: () => save(own) }, contenders, batch);
    await save(own);
    return result;
  });
  const trials = trialsAfter(leader.trials, progress.steps);
  entry.point = { ...pointOf(trials), partial: trials.some((trial) => leader.trials.includes(trial)) };
  if (progress.discard !== null) Object.assign(entry, { status: 'discarded', reason: progress.discard });
  await context.task.save({ history });
  return progress.discard === null ? { version, trials, progress } : null;
}

/** Writes and tests a round's candidates, taking those that are in the history already from there. The best one leads. */
async function runRound(context: LoopContext, search: Search, round: number): Promise<void> {
  const { history } = search;
  const { row, save } = context.task;
  const winners: { entry: LoopCandidate; leader: Leader }[] = [];
  try {
    for (let place = 0; place < row.candidates; place++) {
      let entry = history.filter((each) => each.round === round)[place];
      if (!entry && row.stop_reason !== null) break;
      if (!entry) {
        entry = await writeCandidate(context, search, round);
        history.push(entry);
        await save({ history, rounds: round });
      }
      if (entry.status === 'discarded' || entry.version_id === null) continue;
      const leader = await testCandidate(context, search, entry, entry.version_id);
      if (leader) winners.push({ entry, leader });
    }
  } finally {
    // A round that is cut short keeps what it has proved.
    winners.sort((a, b) => byMerit(a.leader.progress?.steps ?? [], b.leader.progress?.steps ?? []));
    for (const [rank, { entry }] of winners.entries()) entry.status = rank === 0 ? 'kept' : 'outdone';
    search.leader = winners[0]?.leader ?? search.leader;
  }
  await save({ history, best: pointOf(search.leader.trials) });
}

const NOTHING_TO_LEARN =
  'Only test prompts fall short of the target, and the proposer is never shown those. Add prompts like them with "split: train".';

const NOTHING_FAILS =
  'No trial that the proposer may learn from fails. The score is under the target because some tool calls were slow, were empty, or failed without failing the trial.';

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
    leader: { version, trials: seen, progress: null },
    permitted: activity.flatMap(({ kinds }) => kinds),
    history: task.row.history,
  };
}

function stopAfter({ task: { row } }: LoopContext, { base, leader, history }: Search, round: number): Stop | null {
  if (round < row.rounds) return null;
  if (row.stop_reason !== null) return { stop_reason: row.stop_reason };
  const isMet = meetsTarget(pointOf(leader.trials), row.target);
  if (isMet && (leader.progress || meetsTarget(pointOf(base.trials), row.target))) return { stop_reason: 'target' };
  if (!leader.trials.some(isFailing))
    return { stop_reason: 'plateau', message: isMet ? NOTHING_TO_LEARN : NOTHING_FAILS };
  if (round >= row.max_rounds) return { stop_reason: 'rounds' };
  return isPlateau(history, round) ? { stop_reason: 'plateau' } : null;
}

/** Round after round until one of the stops. The budget and a cancel end it with a `RunStop`. */
export async function runRounds(context: LoopContext, search: Search): Promise<Stop> {
  let doubt: PossibleOutage | undefined;
  async function fail(error: unknown): Promise<never> {
    // The first run may have met the same outage. While nothing stands on it, it can be checked again.
    if (error instanceof Outage && !search.leader.progress) await restartTest(context, START);
    throw error;
  }
  for (let round = 0; ; round++) {
    const stop = stopAfter(context, search, round);
    if (stop && doubt && !search.leader.progress) return fail(doubt);
    if (stop) return stop;
    if (search.leader.progress) reserveFor(context, trialsOn(idsOf(context.splits.test), search.base.trials));
    await runRound(context, search, round + 1).catch(async (error: unknown) => {
      const entry = search.history.find((each) => each.round === round + 1 && each.status === 'testing');
      if (!(error instanceof PossibleOutage) || !entry) return fail(error);
      // Another edit may find the fault. This one keeps its status, so that a resumed loop tests it again.
      entry.reason = error.evidence;
      doubt = error;
    });
  }
}
