import { Repeat } from 'lucide-react';
import type { ReactNode } from 'react';
import { requireActor } from '@/app/_server/require-actor';
import type { RouteProps } from '@/app/_server/route-props';
import { InlineCode } from '@/components/text/code-block';
import { ButtonLink } from '@/components/ui/button';
import { Card, EmptyState } from '@/components/ui/card';
import { Page } from '@/components/ui/page';
import { AutoRefresh } from '@/components/ui/refresh';
import { isUuid } from '@/core/digest';
import { isGoing } from '@/core/loops/loop';
import { pageLoops } from '@/services/loops/get-loop';
import { LoopTable } from './loop-table';

export default async function LoopsPage({ searchParams }: RouteProps): Promise<ReactNode> {
  const cursor = String((await searchParams).cursor);
  const { items: loops, next_cursor } = await pageLoops(await requireActor(), {
    limit: 100,
    cursor: isUuid(cursor) ? cursor : undefined,
  });
  const empty = (
    <EmptyState
      icon={<Repeat />}
      title="No loops yet"
      action={<ButtonLink href="/benchmarks">Go to benchmarks</ButtonLink>}
    >
      Open a benchmark and choose “Improve in a loop”, or run <InlineCode>skillgauge loop FILE</InlineCode>.
    </EmptyState>
  );
  return (
    <Page
      title="Loops"
      parent={{ href: '/proposals', label: 'Proposals' }}
      description="Rounds of editing and testing a skill, each loop ending in one proposal."
    >
      {loops.some(({ status }) => isGoing(status)) && <AutoRefresh />}
      <Card flush>
        <LoopTable loops={loops} empty={empty} />
      </Card>
      {next_cursor && (
        <ButtonLink className="self-center" href={`/loops?cursor=${next_cursor}`}>
          Older loops
        </ButtonLink>
      )}
    </Page>
  );
}
