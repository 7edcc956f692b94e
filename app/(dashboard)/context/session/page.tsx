import { notFound } from 'next/navigation';
import { createLoader, parseAsInteger, parseAsString } from 'nuqs/server';
import type { ReactNode } from 'react';
import { orNotFound } from '@/app/_server/outcomes';
import { requireActor } from '@/app/_server/require-actor';
import type { RouteProps } from '@/app/_server/route-props';
import { capturesHref } from '@/app/(dashboard)/captures/params';
import { CostReasons } from '@/components/context/cost-reasons';
import { UrlPager } from '@/components/filters/url-controls';
import { ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Page } from '@/components/ui/page';
import { plural } from '@/core/format/number';
import { sessionHref } from '@/core/links';
import { excerpt } from '@/core/text';
import { getSessionContext } from '@/services/context/get-session-context';
import { TurnChart, TurnTable } from './turns';

const loadParams = createLoader({ session: parseAsString, team: parseAsString, page: parseAsInteger.withDefault(1) });

export default async function SessionPage({ searchParams }: RouteProps): Promise<ReactNode> {
  const actor = await requireActor();
  const params = await loadParams(searchParams);
  if (!params.session) notFound();
  const query = { session: params.session, team: params.team ?? undefined, page: Math.max(params.page, 1) };
  const { session, team, title, cost, turns, paging } = await orNotFound(getSessionContext(actor, query));
  return (
    <Page
      title={title ? excerpt(title, 100) : `Session ${session}`}
      tab={`Context of session ${session}`}
      description={`${plural(paging.total, 'capture')} of team ${team}, in session ${session}.`}
      parent={{ href: '/context', label: 'Context' }}
      actions={
        <>
          <ButtonLink href={sessionHref({ session, team })}>Read the session</ButtonLink>
          <ButtonLink href={capturesHref({ session, team })}>Open its captures</ButtonLink>
        </>
      }
    >
      <CostReasons cost={cost} />
      <Card title="Input tokens per call" description="The totals are as reported; the split is an estimate.">
        <TurnChart turns={turns} />
      </Card>
      <Card flush>
        <TurnTable turns={turns} />
        <UrlPager param="page" label="captures" paging={paging} />
      </Card>
    </Page>
  );
}
