import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Command, InvalidArgumentError } from 'commander';
import { interruptSignal } from '@/cli/interrupt';
import { addExamples, dollars, wholeNumber } from '@/cli/options';
import { EXIT, note, report, safeText, setExitCode } from '@/cli/output';
import { describeProposal } from '@/cli/reporters/proposal';
import { noteIfWaiting } from '@/cli/running/note-waiting';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { formatCount, formatScore, plural } from '@/core/format/number';
import { loopHref, proposalHref } from '@/core/links';
import { LOOP_DEFAULTS, type Loop, type LoopCandidate } from '@/core/loops/loop';
import { CANDIDATE_LABELS, describeBudget, describeStop } from '@/core/loops/wording';
import { isSimulatedModel } from '@/core/models/simulated';
import { TOKENS_PER_DOLLAR } from '@/core/runs/spend';
import { excerpt } from '@/core/text';
import { dashboardUrl } from '@/services/dashboard-address';
import { startDatabase } from '@/services/database';
import { createLoop, type LoopOptions } from '@/services/loops/create-loop';
import { executeLoop } from '@/services/loops/execute-loop';
import { getLoop } from '@/services/loops/get-loop';
import { openLoop } from '@/services/loops/open-loop';
import { dispatchLoop } from '@/services/loops/queue-loop';
import { getProposalWithChanges } from '@/services/proposals/get-proposal';

function describeCandidate({ round, status, reason, rationale, point }: LoopCandidate): string {
  const score = point && !point.partial ? `, score ${formatScore(point.score)}` : '';
  return safeText(
    `Round ${round}: ${CANDIDATE_LABELS[status].toLowerCase()}${score}. ${excerpt(reason ?? rationale, 200)}`,
  );
}

function describeLoop(loop: Loop, url: string): string {
  const { status, rounds, start, best, model } = loop;
  const score = start
    ? ` Score ${formatScore(start.score)} → ${formatScore((best ?? start).score)}, without the test prompts.`
    : '';
  return [
    status === 'finished' ? safeText(describeStop(loop)) : `The loop is ${status}.`,
    `${plural(rounds, 'round')}, ${describeBudget(loop)}${isSimulatedModel(model) ? ' (simulated model)' : ''}.${score}`,
    url,
  ].join('\n');
}

const POLL_MS = 500;

interface Options extends Pick<LoopOptions, 'target' | 'skill' | 'team' | 'candidates'> {
  budget?: number;
  budgetTokens?: number;
  maxRounds?: number;
  fresh?: boolean;
  queue?: boolean;
}

function score(text: string): number {
  if (/^\d+(\.\d+)?$/.test(text) && Number(text) <= 100) return Number(text);
  throw new InvalidArgumentError('Use a score from 0 to 100, such as 90.');
}

/** Prints each candidate once its test has ended. */
async function executeWithProgress(id: string): Promise<void> {
  const work = executeLoop(LOCAL_ACTOR, id, interruptSignal()).then(() => true);
  for (let shown = 0, done = false; !done; ) {
    done = await Promise.race([work, sleep(POLL_MS, false)]);
    for (const candidate of (await getLoop(LOCAL_ACTOR, id)).history.slice(shown)) {
      if (candidate.status === 'testing') break;
      note(describeCandidate(candidate));
      shown++;
    }
  }
}

async function reportLoop(id: string): Promise<void> {
  const [loop, site] = await Promise.all([getLoop(LOCAL_ACTOR, id), dashboardUrl()]);
  const made = loop.proposal && (await getProposalWithChanges(LOCAL_ACTOR, loop.proposal.id));
  const proposal = made
    ? `\n\n${describeProposal(made.proposal, made.changes, site + proposalHref(made.proposal.id))}`
    : '';
  report(loop, () => describeLoop(loop, site + loopHref(id)) + proposal);
  if (loop.status !== 'failed') return;
  note(`Error: ${loop.message}\nRun the same command again to resume it.`);
  setExitCode(EXIT.couldNotRun);
}

async function loop(path: string, { budget, budgetTokens, maxRounds, fresh, queue, ...rest }: Options): Promise<void> {
  await startDatabase();
  const options = { ...rest, max_cost_usd: budget, max_tokens: budgetTokens, max_rounds: maxRounds };
  if (queue) {
    const { id } = await createLoop(LOCAL_ACTOR, resolve(path), options, true);
    const { team } = await dispatchLoop(LOCAL_ACTOR, id);
    await noteIfWaiting('The loop', [team]);
    return reportLoop(id);
  }
  const { id, resumed } = await openLoop(LOCAL_ACTOR, resolve(path), { ...options, fresh });
  note(resumed ? 'Resuming the loop that was interrupted; --fresh starts again.' : 'Running the benchmark as it is…');
  await executeWithProgress(id);
  await reportLoop(id);
}

export function define(command: Command): void {
  const { target, max_cost_usd, max_rounds, candidates } = LOOP_DEFAULTS;
  const tokens = `the budget of a model that has no price (default: ${formatCount(TOKENS_PER_DOLLAR)} for each dollar)`;
  command
    .argument('<file>', 'the benchmark')
    .option('--target <score>', `stop at this score, from 0 to 100 (default: ${target})`, score)
    .option('--budget <usd>', `for every call: agent, judge and proposer (default: ${max_cost_usd})`, dollars)
    .option('--budget-tokens <n>', tokens, wholeNumber(1))
    .option('--max-rounds <n>', `stop after this many rounds (default: ${max_rounds})`, wholeNumber(1, 100))
    .option('--candidates <n>', `edits to try in each round (default: ${candidates})`, wholeNumber(1, 8))
    .option('--skill <name>', 'the skill to edit (default: the one that the failures point to)')
    .option('--team <name>', 'the team that it belongs to')
    .option('--fresh', 'start again, even if a loop on the same files was interrupted')
    .option('--queue', 'hand it to the workers, and return at once')
    .action(loop);
  addExamples(command, ['loop benchmark.yaml', 'loop benchmark.yaml --target 90 --budget 2 --max-rounds 4']);
}
