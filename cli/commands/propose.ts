import { type Command, Option } from 'commander';
import { addExamples, dollars, wholeNumber } from '@/cli/options';
import { note, report } from '@/cli/output';
import { prepareAndReport, reportProposal } from '@/cli/report-proposal';
import { noteIfWaiting } from '@/cli/running/note-waiting';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { formatUsd } from '@/core/format/money';
import { OBJECTIVES, type Objective } from '@/core/proposals/proposal';
import { describeCost, type Estimate } from '@/core/runs/estimate';
import { startDatabase } from '@/services/database';
import { planAnyFix } from '@/services/proposals/from-captures/fix-source';
import { findTarget } from '@/services/proposals/from-captures/fix-target';
import { dispatchProposal } from '@/services/proposals/queue-proposal';

interface Options {
  skill?: string;
  objective?: Objective;
  model?: string;
  budget?: number;
  moments?: number;
  trials?: number;
  confirm: boolean;
  benchmark: boolean;
  estimate?: boolean;
  queue?: boolean;
}

function describeEstimate({ parts, notes }: Estimate, cap: number | null): string {
  const limit = cap === null ? 'no spending cap' : `a spending cap of ${formatUsd(cap)}`;
  return [`Estimated cost: ${describeCost(parts)}, with ${limit}.`, ...notes].join(' ');
}

async function propose(source: string, { budget, estimate: onlyEstimate, queue, ...options }: Options): Promise<void> {
  await startDatabase();
  const named = (await findTarget(LOCAL_ACTOR, source)) ? { group: source } : { run: source };
  const fix = await planAnyFix(LOCAL_ACTOR, { ...options, ...named, max_cost_usd: budget });
  const estimate = await fix.estimate();
  if (onlyEstimate) return report(estimate, () => describeEstimate(estimate, budget ?? estimate.cap_usd));
  const { id, max_cost_usd } = await fix.store();
  note(describeEstimate(estimate, max_cost_usd));
  if (!queue) return prepareAndReport(id);
  const { team } = await dispatchProposal(LOCAL_ACTOR, id);
  await noteIfWaiting('The proposal', [team]);
  await reportProposal(id);
}

export function define(command: Command): void {
  const aim = 'a higher score, or the same results for fewer tokens (default: score, or tokens if nothing fails)';
  command
    .argument('<source>', 'the id or name of a run, or the id of a failure group or a correction from `failures`')
    .option('--skill <name>', "of a run's skills, the one to edit (default: the one that the failures point to)")
    .addOption(new Option('--objective <aim>', aim).choices(OBJECTIVES))
    .option(
      '--model <model>',
      "the model that writes the edit (default: the benchmark's proposer_model, or its model); for real sessions it also takes and judges the steps (default: the captured one)",
    )
    .option(
      '--budget <usd>',
      "the spending cap for writing and testing it (default: the benchmark's; for real sessions, twice the estimate)",
      dollars,
    )
    .option('--moments <count>', 'for real sessions: the most failing moments to test (default: 6)', wholeNumber(1, 30))
    .option('--trials <count>', 'for real sessions: how often each next step is taken (default: 3)', wholeNumber(1, 20))
    .option('--no-confirm', 'for real sessions: do not confirm changed results with fresh trials')
    .option('--no-benchmark', "for real sessions: do not check the edit on the skill's own benchmark")
    .addOption(new Option('--estimate', 'say what it would cost, and call no model').conflicts('queue'))
    .option('--queue', 'hand it to the workers, and return at once')
    .action(propose);
  addExamples(command, [
    'propose nightly',
    'propose nightly --skill catalogue --objective tokens --budget 2',
    'propose 3f2b6c1e-8a47-4d09-b5e2-7c91d0a4e6f8 --estimate',
  ]);
}
