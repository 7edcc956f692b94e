import type { Command } from 'commander';
import { addExamples } from '@/cli/options';
import { reportDecision } from '@/cli/report-proposal';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { startDatabase } from '@/services/database';
import { rejectProposal } from '@/services/proposals/decide-proposal';

export function define(command: Command): void {
  command
    .argument('<id>', 'a pending or stale proposal')
    .option('--reason <text>', 'the reason, which is shown to the model for later proposals')
    .action(async (id: string, { reason }: { reason?: string }) => {
      await startDatabase();
      await reportDecision(id, rejectProposal(LOCAL_ACTOR, id, reason), () => 'Rejected.');
    });
  addExamples(command, ['reject ID --reason "Paging belongs in the tool"']);
}
