import { GitPullRequest } from 'lucide-react';
import type { ReactNode } from 'react';
import { requireActor } from '@/app/_server/require-actor';
import type { RouteProps } from '@/app/_server/route-props';
import { RecentLoops } from '@/app/(dashboard)/loops/recent-loops';
import { InlineCode } from '@/components/text/code-block';
import { ButtonLink } from '@/components/ui/button';
import { Card, EmptyState } from '@/components/ui/card';
import { Page } from '@/components/ui/page';
import { AutoRefresh } from '@/components/ui/refresh';
import { isUuid } from '@/core/digest';
import { withoutPrompts } from '@/core/proposals/proposal';
import { countProposals, listProposals } from '@/services/proposals/list-proposals';
import { loadProposalParams, statusesOf } from './params';
import { ProposalTable, StatusFilter } from './proposal-table';

export default async function ProposalsPage({ searchParams }: RouteProps): Promise<ReactNode> {
  const actor = await requireActor();
  const { status, cursor } = await loadProposalParams(searchParams);
  const [{ items, next_cursor }, counts] = await Promise.all([
    listProposals(actor, {
      status: statusesOf(status).join(),
      cancelled: status === 'all' ? undefined : String(status === 'cancelled'),
      cursor: cursor && isUuid(cursor) ? cursor : null,
    }),
    countProposals(actor),
  ]);
  const empty = (
    <EmptyState
      icon={<GitPullRequest />}
      title={status === 'all' ? 'No proposals yet' : `No ${status} proposals`}
      action={<ButtonLink href="/benchmarks">Go to benchmarks</ButtonLink>}
    >
      Open a run with failing prompts and choose “Suggest a fix”, or run <InlineCode>skillgauge propose RUN</InlineCode>
      .
    </EmptyState>
  );
  return (
    <Page
      title="Proposals"
      description="Skill edits that a model wrote and Skillgauge tested. No file changes until you approve one."
    >
      {counts.preparing && <AutoRefresh />}
      <StatusFilter counts={counts} />
      <Card flush>
        <ProposalTable proposals={items.map(withoutPrompts)} empty={empty} />
      </Card>
      {next_cursor && (
        <ButtonLink className="self-center" href={`/proposals?status=${status}&cursor=${next_cursor}`}>
          Older proposals
        </ButtonLink>
      )}
      <RecentLoops actor={actor} />
    </Page>
  );
}
