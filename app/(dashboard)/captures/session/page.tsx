import { notFound } from 'next/navigation';
import { createLoader, parseAsInteger, parseAsString } from 'nuqs/server';
import type { ReactNode } from 'react';
import { orNotFound } from '@/app/_server/outcomes';
import { requireActor } from '@/app/_server/require-actor';
import type { RouteProps } from '@/app/_server/route-props';
import { DeleteCapture } from '@/app/(dashboard)/captures/_delete/delete-capture';
import { capturesHref } from '@/app/(dashboard)/captures/params';
import { ButtonLink } from '@/components/ui/button';
import { Page } from '@/components/ui/page';
import { sessionContextHref } from '@/core/links';
import { excerpt } from '@/core/text';
import { may } from '@/services/authorize';
import { getSession } from '@/services/captures/get-session';
import { SessionFigures } from './session-figures';
import { SessionView } from './session-view';

const loadParams = createLoader({
  session: parseAsString,
  team: parseAsString,
  at: parseAsString,
  page: parseAsInteger,
});

export default async function SessionPage({ searchParams }: RouteProps): Promise<ReactNode> {
  const actor = await requireActor();
  const params = await loadParams(searchParams);
  if (!params.session) notFound();
  const found = await orNotFound(
    getSession(actor, {
      session: params.session,
      team: params.team ?? undefined,
      at: params.at ?? undefined,
      page: params.page === null ? undefined : Math.max(params.page, 1),
    }),
  );
  const { session, team } = found;
  return (
    <Page
      title={excerpt(found.preview || 'Session', 100)}
      tab={`Session ${session}`}
      description={`Session ${session}, team ${team}`}
      parent={{ href: '/captures', label: 'Captures' }}
      actions={
        <>
          <ButtonLink href={capturesHref({ session, team })}>List its captures</ButtonLink>
          <ButtonLink href={sessionContextHref(found)}>Context by turn</ButtonLink>
          {may(actor, 'administer', team) && <DeleteCapture team={team} session={session} />}
        </>
      }
    >
      <SessionFigures session={found} />
      <SessionView turns={found.turns} paging={found.paging} at={params.at} />
    </Page>
  );
}
