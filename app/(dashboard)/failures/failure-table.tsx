'use client';

import { type ReactNode, useMemo } from 'react';
import { type CaptureParams, capturesHref } from '@/app/(dashboard)/captures/params';
import { SuggestFixDialog } from '@/app/(dashboard)/proposals/suggest-fix-button';
import type { Column } from '@/components/table/column';
import { DataTable } from '@/components/table/data-table';
import { useMayChange } from '@/components/viewer/access';
import { Time } from '@/components/viewer/time';
import { teamLabel } from '@/core/access/actor';
import type { FailureGroup } from '@/core/failures/cause';
import { causeContext, causeTitle } from '@/core/failures/wording';
import { type formatUsd, usdColumn } from '@/core/format/money';
import { formatCount, UNKNOWN } from '@/core/format/number';
import { TrendBadge } from './trend-badge';

/** Renders nothing for failures in which no skill was in use. */
export function FixGroupButton({ group: { id, skill, team } }: { group: FailureGroup }): ReactNode {
  const mayChange = useMayChange(team);
  return (
    skill !== null && mayChange && <SuggestFixDialog source={{ group: id }} title={`Suggest a fix for ${skill}`} />
  );
}

const columnsWith = (usd: typeof formatUsd): Column<FailureGroup>[] => [
  {
    id: 'cause',
    header: 'Cause',
    grow: true,
    cell: (group) => (
      <span className="block min-w-0" title={causeTitle(group)}>
        <span className="line-clamp-3 font-medium whitespace-normal wrap-anywhere">{causeTitle(group)}</span>
        <span className="block text-xs/5 whitespace-normal text-muted wrap-anywhere">
          {causeContext(group) + teamLabel(group.team)}
        </span>
      </span>
    ),
  },
  { id: 'trend', header: 'Trend', from: 'sm', fold: true, cell: ({ trend }) => <TrendBadge trend={trend} /> },
  { id: 'sessions', header: 'Sessions', numeric: true, cell: ({ sessions }) => formatCount(sessions) },
  {
    id: 'people',
    header: 'People',
    numeric: true,
    from: 'md',
    cell: ({ people }) => (people > 0 ? formatCount(people) : UNKNOWN),
  },
  { id: 'captures', header: 'Captures', numeric: true, from: 'sm', cell: ({ captures }) => formatCount(captures) },
  {
    id: 'wasted',
    header: 'Wasted',
    numeric: true,
    from: 'md',
    // A refused call reports no usage, which is not the same as lacking a price.
    cell: ({ kind, wasted_usd }) => (wasted_usd === null && kind === 'provider' ? UNKNOWN : usd(wasted_usd)),
  },
  { id: 'last', header: 'Last seen', from: 'md', cell: ({ last_seen }) => <Time value={last_seen} /> },
  { id: 'fix', header: 'Fix', hideHeader: true, from: 'md', cell: (group) => <FixGroupButton group={group} /> },
];

interface FailureTableProps {
  groups: FailureGroup[];
  /** Those that the groups were counted under, so that a row opens as many captures as it says. */
  filters: Partial<CaptureParams>;
  /** The skill that they were filtered by. */
  skill?: string | null;
  empty?: ReactNode;
}

export function FailureTable({ groups, filters, skill, empty }: FailureTableProps): ReactNode {
  const columns = useMemo(() => columnsWith(usdColumn(groups.map(({ wasted_usd }) => wasted_usd))), [groups]);
  return (
    <DataTable
      label="Failures by cause"
      columns={columns}
      rows={groups}
      // Only a routine group has captures of several skills.
      rowHref={({ id, routine }) => capturesHref({ ...filters, cause: id, active_skill: routine ? skill : null })}
      empty={empty}
    />
  );
}
