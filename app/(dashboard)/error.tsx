'use client';

import { TriangleAlert } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { type ReactNode, useEffect, useEffectEvent, useState, useTransition } from 'react';
import { InlineCode } from '@/components/text/code-block';
import { Button } from '@/components/ui/button';
import { EmptyState } from '@/components/ui/card';
import { askServer, OUTAGES, pause } from '@/components/ui/connection';
import { Page } from '@/components/ui/page';

const ADVICE = {
  server: 'It may be restarting, or your network may be down.',
  database: 'On the server, “skillgauge doctor” tells why.',
};

/** What is down, if anything. It goes on asking during an outage, and tells when that is over. */
function useOutage(onOver: () => void): keyof typeof ADVICE | null {
  const [outage, setOutage] = useState<keyof typeof ADVICE | null>(null);
  const over = useEffectEvent(onOver);
  useEffect(() => {
    let watching = true;
    async function check(wasDown: boolean): Promise<void> {
      const found = await askServer();
      if (!watching) return;
      const down = found === 'signed out' ? null : found;
      setOutage(down);
      if (down) void pause().then(() => check(true));
      else if (wasDown) over();
    }
    void check(false);
    return () => {
      watching = false;
    };
  }, []);
  return outage;
}

interface PageErrorProps {
  error: Error & { digest?: string };
  reset: () => void;
}

export default function PageError({ error, reset }: PageErrorProps): ReactNode {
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
        title={outage ? OUTAGES[outage] : 'This page could not be loaded'}
        action={
          <Button busy={retrying} onClick={retry}>
            Try again
          </Button>
        }
      >
        {outage ? (
          `${ADVICE[outage]} This page comes back by itself.`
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
