import type { ReactNode } from 'react';
import { ButtonLink } from '@/components/ui/button';
import { Notice } from '@/components/ui/notice';
import type { ActionResult } from '@/components/ui/use-action';

/** Why a page with filters has nothing to show. `page` is its address without any. */
export function LoadFailure({
  page,
  failure,
}: {
  page: string;
  failure: Extract<ActionResult<never>, { error: string }>;
}): ReactNode {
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
