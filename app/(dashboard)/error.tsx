'use client';

import { TriangleAlert } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { type ReactNode, useTransition } from 'react';
import { InlineCode } from '@/components/text/code-block';
import { Button } from '@/components/ui/button';
import { EmptyState } from '@/components/ui/empty-state';
import { Page } from '@/components/ui/page';
import { type Outage, useOutage } from './_shell/use-outage';

const OUTAGES: Record<Outage, { title: string; advice: string }> = {
  server: { title: 'The server cannot be reached', advice: 'It may be restarting, or your network may be down.' },
  database: { title: 'The database is not answering', advice: 'On the server, “skillgauge doctor” tells why.' },
};

export default function PageError({
  error,
  reset,
}: {
  error: Error & { digest?: string };
  reset: () => void;
}): ReactNode {
  const router = useRouter();
  const [retrying, startRetry] = useTransition();
  const retry = (): void =>
    startRetry(() => {
      router.refresh();
      reset();
    });
  const outage = useOutage(retry);
  return (
    <Page title="Something went wrong">
      <EmptyState
        icon={<TriangleAlert />}
        title={outage ? OUTAGES[outage].title : 'This page could not be loaded'}
        action={
          <Button busy={retrying} onClick={retry}>
            Try again
          </Button>
        }
      >
        {outage ? (
          `${OUTAGES[outage].advice} This page comes back by itself.`
        ) : error.digest ? (
          <>
            The server’s log has the cause, under <InlineCode>{error.digest}</InlineCode>.
          </>
        ) : (
          error.message
        )}
      </EmptyState>
    </Page>
  );
}
