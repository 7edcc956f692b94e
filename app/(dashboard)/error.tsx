'use client';

import { TriangleAlert } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { type ReactNode, useEffect, useEffectEvent, useState, useTransition } from 'react';
import { InlineCode } from '@/components/text/code-block';
import { Button } from '@/components/ui/button';
import { findOutage, OUTAGES } from '@/components/ui/connection';
import { EmptyState } from '@/components/ui/empty-state';
import { Page } from '@/components/ui/page';
import { useOutage } from '@/components/ui/use-outage';

const ADVICE = {
  server: 'It may be restarting, or your network may be down.',
  database: 'On the server, “skillgauge doctor” tells why.',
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
  const found = useOutage();
  const outage = found === 'signed out' ? null : found;
  const [wasDown, setWasDown] = useState(false);
  if (outage && !wasDown) setWasDown(true);
  const comeBack = useEffectEvent(retry);
  useEffect(() => void findOutage(), []);
  useEffect(() => {
    if (wasDown && !outage) comeBack();
  }, [wasDown, outage]);
  return (
    <Page title="Something went wrong">
      <span hidden data-page-error />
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
