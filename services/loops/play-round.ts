import type { LoopCandidate } from '@/core/loops/loop';
import { byMerit, lessonsOf, pointOf, trialsAfter } from '@/core/loops/loop-progress';
import { isFailing } from '@/core/proposals/choose-evidence';
import type { RejectedEdit } from '@/core/proposals/proposer-request';
import { idsOf, trialsOn } from '@/core/proposals/splits';
import type { TrialResult } from '@/core/runs/trial-result';
import type { SkillVersion } from '@/core/skills/skill';
import { askProposer } from '@/services/proposals/steps/ask-proposer';
import { draftCandidate } from '@/services/proposals/steps/draft-candidate';
import { rejectedBefore, rejectedEdits } from '@/services/proposals/steps/rejected-edits';
import { type Standing, validateCandidate } from '@/services/proposals/steps/test-candidate';
import { loadActivity } from '@/services/runs/load-activity';
import { getSkillVersion } from '@/services/skills/get-version';
import { type LoopContext, testAt } from './loop-context';

/** Edits of this loop that are shown in full. The rest of the room is for those that reviewers turned down. */
const OWN_REJECTED = 3;

/** The best version so far. */
interface Leader {
  version: SkillVersion;
  /** Of the training and validation prompts. */
  trials: TrialResult[];
  /** How it fared against the leader before it; null for the version that the loop began with. */
  standing: Standing | null;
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
  await context.onStage('writing');
  const skill = leader.version;
  const training = trialsOn(idsOf(context.splits.train), leader.trials);
  const own = history.flatMap(({ edits, reason }): RejectedEdit[] =>
    reason !== null && edits.length > 0 ? [{ edits, reason }] : [],
  );
  const { reply, evidence } = await askProposer(context, {
    step: `${context.task.row.id}-${history.length + 1}`,
    skill,
    objective: training.some(isFailing) ? 'score' : 'tokens',
    activity: await loadActivity(training),
    rejected: [
      ...own.slice(-OWN_REJECTED).reverse(),
      ...(await rejectedEdits({ team: skill.team, skill: skill.name })),
    ],
    lessons: lessonsOf(history),
  });
  const { candidate, refusal, ...written } = await draftCandidate(context, skill, reply);
  const isRepeat = [base.version.id, ...history.map(({ version_id }) => version_id)].includes(candidate?.id ?? '');
  // With the edits that were kept, it may add up to a proposal that a reviewer has rejected.
  const rejection =
    candidate && skill !== base.version ? await rejectedBefore(context.actor, base.version, candidate.text) : null;
  const reason = isRepeat ? 'The same text has been tried before.' : (refusal ?? rejection);
  const version_id = reason === null ? (candidate?.id ?? null) : null;
  return {
    ...written,
    round,
    status: reason ? 'discarded' : 'testing',
    reason,
    evidence,
    version_id,
    point: null,
    refused: [],
  };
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
  const contest = {
    baseline: { version: leader.version, reviewed: leader.standing === null },
    candidate: { version, reviewed: false },
    baseline_trials: leader.trials,
  };
  const batch = new Set(entry.evidence.map(({ prompt_id }) => prompt_id));
  const standing = await testAt(context, String(history.indexOf(entry) + 1), search.permitted, async (own) => {
    const result = await validateCandidate({ ...own, onRun: () => save(own) }, contest, batch);
    await save(own);
    return result;
  });
  const trials = trialsAfter(leader.trials, standing.steps);
  entry.point = { ...pointOf(trials), partial: trials.some((trial) => leader.trials.includes(trial)) };
  if (standing.discard !== null) Object.assign(entry, { status: 'discarded', reason: standing.discard });
  await context.task.save({ history });
  return standing.discard === null ? { version, trials, standing } : null;
}

/** Writes and tests a round's candidates, taking those that are in the history already from there. The best one leads. */
export async function playRound(context: LoopContext, search: Search, round: number): Promise<void> {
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
    winners.sort((a, b) => byMerit(a.leader.standing?.steps ?? [], b.leader.standing?.steps ?? []));
    for (const [rank, { entry }] of winners.entries()) entry.status = rank === 0 ? 'kept' : 'outdone';
    search.leader = winners[0]?.leader ?? search.leader;
  }
  await save({ history, best: pointOf(search.leader.trials) });
}
