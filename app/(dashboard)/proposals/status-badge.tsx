import { LoaderCircle } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import type { Tone } from '@/components/ui/tone';
import type { ProposalListing, ProposalStatus } from '@/core/proposals/proposal';
import { statusWord } from '@/core/proposals/wording';

const LOOKS: Record<ProposalStatus | 'cancelled', { label: string; tone: Tone }> = {
  preparing: { label: 'Preparing', tone: 'neutral' },
  pending: { label: 'Pending', tone: 'accent' },
  approved: { label: 'Approved', tone: 'good' },
  rejected: { label: 'Rejected', tone: 'neutral' },
  discarded: { label: 'Discarded', tone: 'neutral' },
  stale: { label: 'Stale', tone: 'warn' },
  failed: { label: 'Failed', tone: 'bad' },
  cancelled: { label: 'Cancelled', tone: 'neutral' },
};

/** Its status, and where it came from, unless that was a run. */
export function ProposalBadges({ proposal }: { proposal: ProposalListing }): ReactNode {
  const { status, origin, effect } = proposal;
  const { label, tone } = LOOKS[statusWord(proposal)];
  return (
    <>
      <Badge tone={tone} icon={status === 'preparing' && <LoaderCircle className="animate-spin" />}>
        {label}
      </Badge>
      {origin === 'edited' && <Badge title="A person edited its text">Edited</Badge>}
      {origin === 'rebased' && <Badge title="It was merged into a later version">Rebased</Badge>}
      {effect?.moments && <Badge title="It was tested on single steps of real sessions">From sessions</Badge>}
    </>
  );
}
