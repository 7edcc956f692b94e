import type { Command } from 'commander';
import { addExamples, wholeNumber } from '@/cli/options';
import { isJsonOutput, note, report } from '@/cli/output';
import { table } from '@/cli/table';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { type AuditEntry, describeDetail } from '@/core/audit/audit-entry';
import { LIMITS } from '@/core/limits';
import { listAudit } from '@/services/audit/list-audit';
import { startDatabase } from '@/services/database';

function auditTable(entries: AuditEntry[]): string {
  if (entries.length === 0) return 'No entry of the audit log matches.';
  return table(
    ['Time (UTC)', 'Who', 'Action', 'Target', 'Team', 'Details'],
    entries.map(({ timestamp, actor, action, target, team, detail }) => [
      timestamp.toISOString().slice(0, 19).replace('T', ' '),
      actor,
      action,
      target,
      team ?? '',
      describeDetail(detail),
    ]),
  );
}

export function define(command: Command): void {
  command
    .option('--team <team>', "only this team's entries")
    .option('--action <action>', 'an action such as key.revoke, or its first word for all of that kind')
    .option('--search <text>', 'text in the actor, the target or the details')
    .option('--from <when>', 'the first day or time')
    .option('--to <when>', 'the last day, or the time to stop before')
    .option('--tz <zone>', 'the zone of --from and --to', 'UTC')
    .option('--limit <count>', 'how many entries', wholeNumber(1, LIMITS.pageSize), 100)
    .option('--cursor <cursor>', 'continue from an earlier page')
    .action(async ({ search, ...query }: { search?: string }) => {
      await startDatabase();
      const page = await listAudit(LOCAL_ACTOR, { ...query, q: search });
      report(page, () => auditTable(page.items));
      if (page.next_cursor && !isJsonOutput()) note(`For older entries, add --cursor ${page.next_cursor}.`);
    });
  addExamples(command, ['audit --team shop --action key', 'audit --search name@example.com --from 2027-01-01 --json']);
}
