import { Argument, type Command } from 'commander';
import { addConfirmOptions, type ConfirmOptions, confirmed } from '@/cli/confirm';
import { addExamples } from '@/cli/options';
import { report, safeText } from '@/cli/output';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { DELETION_KINDS, type DeletionKind } from '@/core/erasure/deletion';
import { describeDeletion } from '@/core/erasure/wording';
import { startDatabase } from '@/services/database';
import { deleteCaptures } from '@/services/erasure/delete-captures';

export function define(command: Command): void {
  addConfirmOptions(command)
    .addArgument(new Argument('<kind>', 'what to delete').choices(DELETION_KINDS))
    .argument('<target>', "the capture's id, the session, or the value of the user label")
    .option('--team <name>', 'only in this team (default: in every team)')
    .action(async (kind: DeletionKind, target: string, options: ConfirmOptions & { team?: string }) => {
      await startDatabase();
      const deletion = await confirmed(
        options,
        (confirm) => deleteCaptures(LOCAL_ACTOR, { kind, target, team: options.team, confirm }),
        describeDeletion,
      );
      report(deletion, () => safeText(describeDeletion(deletion).join('\n')));
    });
  addExamples(command, ['delete user customer-4711 --dry-run', 'delete session checkout-42 --team shop --yes']);
}
