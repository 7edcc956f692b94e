import type { ReactNode } from 'react';
import { ButtonLink } from '@/components/ui/button';
import { Notice } from '@/components/ui/notice';

/** `page` is the address without any filter. */
export function BadFilters({ page, children }: { page: string; children: ReactNode }): ReactNode {
  return (
    <Notice
      tone="bad"
      title="These filters cannot be applied"
      action={<ButtonLink href={page}>Clear filters</ButtonLink>}
    >
      {children}
    </Notice>
  );
}
