import { createLoader, parseAsString, parseAsStringLiteral } from 'nuqs/server';
import { PROPOSAL_STATUSES, type ProposalStatus } from '@/core/improvement/proposal';

export const VIEWS = ['open', 'approved', 'rejected', 'discarded', 'all'] as const;

/** Besides the views, a link may name any one status. */
export const proposalParams = {
  status: parseAsStringLiteral(['open', 'all', ...PROPOSAL_STATUSES]).withDefault('open'),
  cursor: parseAsString,
};

export const loadProposalParams = createLoader(proposalParams);

export function statusesOf(view: 'open' | 'all' | ProposalStatus): readonly ProposalStatus[] {
  if (view === 'all') return PROPOSAL_STATUSES;
  return view === 'open' ? ['pending', 'preparing', 'stale'] : [view];
}
