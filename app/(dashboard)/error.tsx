'use client';

import { TriangleAlert } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { type ReactNode, useTransition } from 'react';
import { InlineCode } from '@/components/text/code-block';
import { Button } from '@/components/ui/button';
import { EmptyState } from '@/components/ui/empty-state';
import { Page } from '@/components/ui/page';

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
  return (
    <Page title="Something went wrong">
      <EmptyState
        icon={<TriangleAlert />}
        title="This page could not be loaded"
        action={
          <Button busy={retrying} onClick={retry}>
            Try again
          </Button>
        }
      >
        The server or its database may be down.{' '}
        {error.digest ? (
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
