import { type Command, Option } from 'commander';
import { interruptSignal } from '@/cli/interrupt';
import { addExamples, dollars } from '@/cli/options';
import { EXIT, joinNonEmpty, note, progressLine, report, safeText, setExitCode } from '@/cli/output';
import { noteIfWaiting } from '@/cli/running/note-waiting';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { formatUsd } from '@/core/format/money';
import type { ReviewRequest } from '@/core/review/review';
import { DEFAULT_BUDGET_USD, describeReview } from '@/core/review/wording';
import { describeCost } from '@/core/runs/estimate';
import { rereadSome } from '@/services/captures/analysis/refresh-sessions';
import { startDatabase } from '@/services/database';
import { getReview } from '@/services/review/get-review';
import { setReviewSchedule } from '@/services/review/schedule-reviews';
import { estimateReview, queueReview, runReview } from '@/services/review/start-review';
import { keepBeating } from '@/services/tasks/heartbeat';
import { usageOnlyTeams } from '@/services/teams/usage-only';

type Options = Omit<ReviewRequest, 'budget_usd'> & {
  budget?: number;
  estimate?: boolean;
  queue?: boolean;
  daily?: number | 'off';
};

function dollarsOrOff(text: string): number | 'off' {
  return text === 'off' ? text : dollars(text);
}

async function schedule(daily: number | 'off', { team = LOCAL_ACTOR.team, model }: ReviewRequest): Promise<void> {
  const saved = await setReviewSchedule(LOCAL_ACTOR, { team, model, budget_usd: daily });
  if (daily !== 'off') await noteIfWaiting('The daily review', [saved.team]);
  report(saved, () =>
    safeText(
      daily === 'off'
        ? `The team ${saved.team} has no daily review.`
        : `${saved.model} reads the new turns of ${saved.team} once a day, for up to ${formatUsd(daily)}.`,
    ),
  );
}

async function reviewHere(request: ReviewRequest): Promise<void> {
  const progress = progressLine();
  let stopShowing = (): void => {};
  function onStart(id: string): void {
    stopShowing = keepBeating(async () => {
      const review = await getReview(LOCAL_ACTOR, id);
      progress.show(() => `Read ${review.reviewed} of ${review.turns} turns`);
    });
  }
  const review = await runReview(LOCAL_ACTOR, request, { signal: interruptSignal(), onStart }).finally(() => {
    stopShowing();
    progress.clear();
  });
  const hasFailed = review.status !== 'complete' && review.status !== 'budget';
  report(review, () =>
    joinNonEmpty([
      safeText(describeReview(review)),
      review.status === 'budget' && `${review.message} Run it again to read the rest.`,
      review.corrections > 0 && 'See them with: skillgauge sessions list --signal corrected',
    ]),
  );
  if (hasFailed) note(`Error: The review stopped. ${review.message ?? ''}`);
  if (hasFailed || (review.reviewed === 0 && review.unanswered > 0)) setExitCode(EXIT.couldNotRun);
}

async function review({ budget, estimate, queue, daily, ...given }: Options): Promise<void> {
  const { team, project, user, session, from, to, tz, model } = given;
  const request = { team, project, user, session, from, to, tz, model, budget_usd: budget };
  await startDatabase();
  if (daily !== undefined) return schedule(daily, request);
  const skipped = team === undefined ? await usageOnlyTeams(LOCAL_ACTOR) : [];
  if (skipped.length > 0) note(`Left out, since they keep usage only: ${skipped.join(', ')}.`);
  if (!queue) while (await rereadSome(LOCAL_ACTOR));
  if (estimate) {
    const found = await estimateReview(LOCAL_ACTOR, request);
    return report(found, () => [...found.notes, `Estimated cost: ${describeCost(found.parts)}`].join('\n'));
  }
  if (!queue) return reviewHere(request);
  const queued = await queueReview(LOCAL_ACTOR, request);
  await noteIfWaiting('The review', queued.teams);
  report(queued, () => `Queued for the workers: ${queued.id}`);
}

export function define(command: Command): void {
  const once = ['budget', 'project', 'user', 'session', 'from', 'to', 'tz', 'estimate', 'queue'];
  command
    .option('--model <model>', "the model that reads (default: the settings', else one whose key is set)")
    .option('--budget <usd>', `stop at this cost (default: ${DEFAULT_BUDGET_USD})`, dollars)
    .option('--team <name>', 'only this team')
    .option('--project <name>', 'only this project')
    .option('--user <name>', "only this person's sessions")
    .option('--session <id>', 'only this session')
    .option('--from <time>', 'only turns from this date or time')
    .option('--to <time>', 'only turns up to this date or time')
    .option('--tz <zone>', 'the time zone of --from and --to (default: UTC)')
    .addOption(new Option('--estimate', 'say what it would cost, and call no model').conflicts('queue'))
    .option('--queue', 'hand the review to the workers')
    .addOption(
      new Option('--daily <usd>', 'have the workers review the team every day within this budget, or "off"')
        .argParser(dollarsOrOff)
        .conflicts(once),
    )
    .action(review);
  addExamples(command, ['review --estimate', 'review --budget 2 --from 2027-01-01', 'review --team shop --daily 0.50']);
}
