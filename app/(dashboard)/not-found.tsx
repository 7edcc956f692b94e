import { SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { ButtonLink } from '@/components/ui/button';
import { EmptyState } from '@/components/ui/card';
import { Page } from '@/components/ui/page';

export default function NotFound(): ReactNode {
  return (
    <Page title="Not found">
      <EmptyState
        icon={<SearchX />}
        title="There is nothing at this address"
        action={<ButtonLink href="/">Go to the overview</ButtonLink>}
      >
        The link may be mistyped, or point to something that was deleted or is in a team that you cannot read.
      </EmptyState>
    </Page>
  );
}
