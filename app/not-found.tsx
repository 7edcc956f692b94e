import type { ReactNode } from 'react';
import { ButtonLink } from '@/components/ui/button';
import { EntryCard } from './_entry/entry-card';

/** For an address that matches no page, and so has no sidebar. */
export default function UnknownAddress(): ReactNode {
  return (
    <EntryCard title="Not found">
      <p>There is no page at this address. The link may be mistyped or cut short.</p>
      <ButtonLink href="/">Go to the overview</ButtonLink>
    </EntryCard>
  );
}
