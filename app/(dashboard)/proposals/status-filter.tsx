'use client';

import type { ReactNode } from 'react';
import { useServerParams } from '@/components/filters/use-server-params';
import { Segmented } from '@/components/ui/segmented';
import { sum } from '@/core/arithmetic';
import { formatCount } from '@/core/format/number';
import type { ProposalStatus } from '@/core/proposals/proposal';
import { proposalParams, statusesOf, VIEWS } from './params';

export function StatusFilter({ counts }: { counts: Partial<Record<ProposalStatus, number>> }): ReactNode {
  const [{ status }, setParams] = useServerParams(proposalParams);
  const options = VIEWS.map((value) => {
    const count = sum(statusesOf(value).map((each) => counts[each] ?? 0));
    const name = value.charAt(0).toUpperCase() + value.slice(1);
    return { value, label: value === 'open' && count > 0 ? `${name} ${formatCount(count)}` : name };
  });
  return (
    <Segmented<typeof status>
      label="Status"
      options={options}
      value={status}
      onChange={(value) => setParams({ status: value, cursor: null })}
    />
  );
}
