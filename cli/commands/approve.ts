import type { Command } from 'commander';
import { addExamples } from '@/cli/options';
import { reportDecision } from '@/cli/report-proposal';
import { describeApproval } from '@/cli/reporters/proposal';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { startDatabase } from '@/services/database';
import { type ApprovalOptions, approveProposal } from '@/services/proposals/decide-proposal';

export function define(command: Command): void {
  command
    .argument('<id>', 'a pending proposal')
    .option(
      '--branch [name]',
      'commit to a new git branch, with the evidence as its message, and leave the work tree alone',
    )
    .action(async (id: string, { branch }: ApprovalOptions) => {
      await startDatabase();
      await reportDecision(id, approveProposal(LOCAL_ACTOR, id, { branch }), describeApproval);
    });
  addExamples(command, ['approve ID', 'approve ID --branch', 'approve ID --branch fix-refunds']);
}
