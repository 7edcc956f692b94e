import type { Command } from 'commander';
import { addExamples, dollars, wholeNumber } from '@/cli/options';
import { exactText, note, report } from '@/cli/output';
import { prepareAndReport, reportDecision, reportProposal } from '@/cli/report-proposal';
import { table } from '@/cli/table';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { formatUsd } from '@/core/format/money';
import { formatScore, UNKNOWN } from '@/core/format/number';
import { LIMITS } from '@/core/limits';
import { PROPOSAL_STATUSES, type ProposalListing } from '@/core/proposals/proposal';
import { statusWord } from '@/core/proposals/wording';
import { describeCost } from '@/core/runs/estimate';
import { startDatabase } from '@/services/database';
import { cancelProposal } from '@/services/proposals/decide-proposal';
import { estimateAgain } from '@/services/proposals/estimate-proposal';
import { getProposal } from '@/services/proposals/get-proposal';
import { listProposals, type ProposalQuery } from '@/services/proposals/list-proposals';
import { rebaseProposal, retestProposal } from '@/services/proposals/revise-proposal';

function rowOf(proposal: ProposalListing): string[] {
  const { id, skill, base_version, origin, effect, held_out, flags } = proposal;
  const status = statusWord(proposal) + (origin === 'edited' ? ' (edited)' : '');
  const score = effect ? `${formatScore(effect.baseline.score)} → ${formatScore(effect.candidate.score)}` : UNKNOWN;
  return [id, `${skill} v${base_version}`, status, score, held_out ? 'yes' : 'no', String(flags.length)];
}

async function list(query: ProposalQuery): Promise<void> {
  const { items, next_cursor } = await listProposals(LOCAL_ACTOR, query);
  const headings = ['Proposal', 'Skill', 'Status', 'Score', 'Held out', 'Flags'];
  const none = 'No proposals. Ask for one with: skillgauge propose RUN';
  report(items, () => (items.length === 0 ? none : table(headings, items.map(rowOf))));
  if (next_cursor) note('There are older ones. Narrow the list, or raise --limit.');
}

async function show(id: string, { patch }: { patch?: boolean }): Promise<void> {
  if (!patch) return void (await reportProposal(id));
  const proposal = await getProposal(LOCAL_ACTOR, id);
  report(proposal, () => exactText(proposal.diff).replace(/\n$/, ''));
}

function createAndTest(create: typeof retestProposal): (id: string, options: { budget?: number }) => Promise<void> {
  return async (id, { budget }) => {
    const made = await create(LOCAL_ACTOR, id, { max_cost_usd: budget });
    const { parts, notes } = await estimateAgain(LOCAL_ACTOR, id, false);
    const cap = made.max_cost_usd === null ? 'no spending cap' : `a spending cap of ${formatUsd(made.max_cost_usd)}`;
    note([`Estimated cost: ${describeCost(parts)}, with ${cap}.`, ...notes].join(' '));
    await prepareAndReport(made.id);
  };
}

export function define(command: Command): void {
  command.hook('preAction', startDatabase);
  command
    .command('list', { isDefault: true })
    .description('List proposals, newest first')
    .option('--status <list>', `only these: ${PROPOSAL_STATUSES.join(', ')}`)
    .option('--skill <name>', 'only for this skill')
    .option('--team <name>', 'only this team')
    .option('--limit <count>', 'how many (default: 100)', wholeNumber(1, LIMITS.pageSize))
    .action(list);
  command
    .command('show')
    .description('Show a proposal with its diff and measured effect')
    .argument('<id>', 'a proposal')
    .option('--patch', "print a patch to apply in the skill's folder")
    .action(show);
  const budget = "the spending cap (default: the earlier proposal's, unless that ran out)";
  command
    .command('rebase')
    .description("Merge a stale proposal's edit into the current version, and test it")
    .argument('<id>', 'a stale proposal')
    .option('--budget <usd>', budget, dollars)
    .action(createAndTest(rebaseProposal));
  command
    .command('retest')
    .description("Test a proposal's edit again, without asking the proposer")
    .argument('<id>', 'a proposal that has an edit')
    .option('--budget <usd>', budget, dollars)
    .action(createAndTest(retestProposal));
  command
    .command('cancel')
    .description('Stop a proposal that is being prepared')
    .argument('<id>', 'a proposal that is being prepared')
    .action((id: string) => reportDecision(id, cancelProposal(LOCAL_ACTOR, id), () => 'Cancelled.'));
  addExamples(command, [
    'proposals list --status pending',
    'proposals show ID --patch',
    'proposals rebase ID',
    'proposals retest ID --budget 2',
    'proposals cancel ID',
  ]);
}
