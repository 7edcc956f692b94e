import { type Command, Option } from 'commander';
import { addExamples, dollars } from '@/cli/options';
import { prepareAndReport, reportProposal } from '@/cli/report-proposal';
import { noteIfNoWorker } from '@/cli/running/note-no-worker';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { OBJECTIVES, type Objective } from '@/core/proposals/proposal';
import { startDatabase } from '@/services/database';
import { proposeFromRun } from '@/services/proposals/from-captures/propose-from-run';
import { dispatchProposal } from '@/services/proposals/queue-proposal';

interface Options {
  skill?: string;
  objective?: Objective;
  model?: string;
  budget?: number;
  queue?: boolean;
}

async function propose(run: string, { skill, objective, model, budget, queue }: Options): Promise<void> {
  await startDatabase();
  const { id } = await proposeFromRun(LOCAL_ACTOR, { run, skill, objective, max_cost_usd: budget }, model);
  if (!queue) return prepareAndReport(id);
  await dispatchProposal(LOCAL_ACTOR, id);
  await noteIfNoWorker('The proposal');
  await reportProposal(id);
}

export function define(command: Command): void {
  const aim = 'a higher score, or the same results for fewer tokens (default: score, or tokens if nothing fails)';
  command
    .argument('<run>', 'the id or name of the run to learn from')
    .option('--skill <name>', 'the skill to edit (default: the one that the failures point to)')
    .addOption(new Option('--objective <aim>', aim).choices(OBJECTIVES))
    .option('--model <model>', "the model that writes the edit (default: the benchmark's proposer_model, or its model)")
    .option('--budget <usd>', "the spending cap for writing and testing it (default: the benchmark's)", dollars)
    .option('--queue', 'hand it to the workers, and return at once')
    .action(propose);
  addExamples(command, ['propose nightly', 'propose nightly --skill catalogue --objective tokens --budget 2']);
}
