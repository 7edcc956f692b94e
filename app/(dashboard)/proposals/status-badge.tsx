import { LoaderCircle } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import type { Tone } from '@/components/ui/tone';
import type { Flag, ProposalStatus } from '@/core/improvement/proposal';

const LOOKS: Record<ProposalStatus, { label: string; tone: Tone }> = {
  preparing: { label: 'Preparing', tone: 'neutral' },
  pending: { label: 'Pending', tone: 'accent' },
  approved: { label: 'Approved', tone: 'good' },
  rejected: { label: 'Rejected', tone: 'neutral' },
  discarded: { label: 'Discarded', tone: 'neutral' },
  stale: { label: 'Stale', tone: 'warn' },
  failed: { label: 'Failed', tone: 'bad' },
};

export function ProposalStatusBadge({ status }: { status: ProposalStatus }): ReactNode {
  const { label, tone } = LOOKS[status];
  return (
    <Badge tone={tone} icon={status === 'preparing' && <LoaderCircle className="animate-spin" />}>
      {label}
    </Badge>
  );
}

export function UntestedBadge({ flags }: { flags: Flag[] }): ReactNode {
  return flags.some(({ kind }) => kind === 'untested') && <Badge tone="warn">Untested</Badge>;
}
