import type { ReactNode } from 'react';
import { ButtonLink } from '@/components/ui/button';
import { Notice } from '@/components/ui/notice';
import type { ActionResult } from '@/components/ui/use-action';

interface LoadFailureProps {
  page: string;
  failure: Extract<ActionResult<never>, { error: string }>;
}

/** Why a page with filters has nothing to show. `page` is its address without any. */
export function LoadFailure({ page, failure }: LoadFailureProps): ReactNode {
  return (
    <Notice
      tone="bad"
      title={failure.problems ? 'These filters cannot be applied' : 'This page could not be loaded'}
      action={failure.problems && <ButtonLink href={page}>Clear filters</ButtonLink>}
    >
      {failure.error}
    </Notice>
  );
}
