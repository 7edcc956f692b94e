import type { Command } from 'commander';
import { addExamples } from '@/cli/options';
import { reportDecision } from '@/cli/report-proposal';
import { describeApproval } from '@/cli/reporters/proposal';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { startDatabase } from '@/services/database';
import { approveProposal } from '@/services/proposals/decide-proposal';

export function define(command: Command): void {
  command.argument('<id>', 'a pending proposal').action(async (id: string) => {
    await startDatabase();
    await reportDecision(id, approveProposal(LOCAL_ACTOR, id), describeApproval);
  });
  addExamples(command, ['approve ID']);
}
