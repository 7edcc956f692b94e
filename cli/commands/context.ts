import type { Command } from 'commander';
import pc from 'picocolors';
import { addExamples } from '@/cli/options';
import { report, safeText } from '@/cli/output';
import { table } from '@/cli/table';
import { LOCAL_ACTOR } from '@/core/access/actor';
import type { FindingQuery } from '@/core/captures/filters';
import { CONTEXT_KINDS } from '@/core/captures/views';
import {
  coverageNote,
  FINDING_LABELS,
  type Finding,
  type FindingReport,
  possibleSaving,
  savingPeriod,
  spentOnFindings,
} from '@/core/context/findings/finding';
import { KIND_LABELS } from '@/core/context/kinds';
import type { SessionContext } from '@/core/context/session-context';
import { formatUsd, usdColumn } from '@/core/format/money';
import { formatCount, plural } from '@/core/format/number';
import { rereadSome } from '@/services/captures/analysis/refresh-sessions';
import { getFindings } from '@/services/context/get-findings';
import { getSessionContext } from '@/services/context/get-session-context';
import { startDatabase } from '@/services/database';

function describeFinding(finding: Finding): string {
  const { kind, name, team, cost_usd, tokens, calls, since, parts, evidence, sessions } = finding;
  const heaviest = parts.slice(0, 3).map((part) => `${part.name} (${formatCount(part.tokens)})`);
  const spent = finding.spent_usd === null ? '' : `: ${formatUsd(finding.spent_usd)} in this range`;
  const usd = usdColumn(sessions.map(({ spent_usd }) => spent_usd));
  const costly = sessions.map(({ session, spent_usd }) => `${session} (${usd(spent_usd)})`);
  const lines = [
    `${formatCount(tokens)} tokens on each of ${plural(calls, 'call')} of team ${team}, since ${since}${spent}`,
    finding.summary,
    ...(heaviest.length > 0 ? [`Heaviest: ${heaviest.join(', ')}`] : []),
    `Next: ${finding.next_step}`,
    ...(costly.length > 0 ? [`Costly sessions: ${costly.join(', ')}`] : []),
    `First capture: ${evidence[0]}`,
  ];
  const cost = cost_usd === null ? formatUsd(null) : `${formatUsd(cost_usd)} a month`;
  const saving = cost_usd === 0 ? 'No recent cost' : cost;
  return [pc.bold(safeText(`${saving}  ${FINDING_LABELS[kind]}: ${name}`)), ...lines.map(safeText)].join('\n  ');
}

function describeFindings(found: FindingReport): string {
  const findings = found.items.length > 0 ? found.items.map(describeFinding) : ['No findings.'];
  const total = `Possible saving: ${formatUsd(possibleSaving(found.items))} a month, of ${formatUsd(found.recent_spent_usd)} spent on traffic in ${savingPeriod(found)}.`;
  const spent = `In this range the findings cost ${formatUsd(spentOnFindings(found.items))} of ${formatUsd(found.spent_usd)}.`;
  const age = found.as_of ? ` As of ${found.as_of}: the gateway has had a few more calls since.` : '';
  return [...findings, `${total}\n${spent}\n${pc.dim(coverageNote(found) + age)}`].join('\n\n');
}

function describeSession({ cost, turns, paging: { page, size, total } }: SessionContext): string {
  const kinds = CONTEXT_KINDS.filter((kind) => turns.some(({ context }) => context[kind] > 0));
  const rows = turns.map(({ turn, input_tokens, context }) =>
    [turn, input_tokens, ...kinds.map((kind) => context[kind])].map(formatCount),
  );
  const more = page * size < total ? ` For later calls, add --page ${page + 1}.` : '';
  const why = cost.summary && `The session cost ${formatUsd(cost.cost_usd)}. ${safeText(cost.summary)}\n\n`;
  return `${why}${table(['Call', 'Input', ...kinds.map((kind) => KIND_LABELS[kind])], rows)}\n\nThe split is an estimate.${more}`;
}

export function define(command: Command): void {
  command
    .option('--team <name>', 'only this team')
    .option('--project <name>', 'only this project')
    .option('--model <name>', 'only this model')
    .option('--from <time>', 'from this date or time')
    .option('--to <time>', 'up to this time, or to the end of this date')
    .option('--tz <zone>', 'the zone of dates (default: UTC)')
    .option('--session <id>', "show this session's context call by call instead")
    .option('--page <n>', 'which page of a long session')
    .action(async ({ session, ...query }: FindingQuery & { session?: string; page?: string }) => {
      await startDatabase();
      while (await rereadSome(LOCAL_ACTOR));
      if (session === undefined) report(await getFindings(LOCAL_ACTOR, query), describeFindings);
      else report(await getSessionContext(LOCAL_ACTOR, { ...query, session }), describeSession);
    });
  addExamples(command, ['context', 'context --team support --from 2027-01-01', 'context --session 7f3a']);
}
