'use client';

import { type ReactNode, useMemo } from 'react';
import type { Column } from '@/components/table/column';
import { DataTable } from '@/components/table/data-table';
import { Badge } from '@/components/ui/badge';
import { Time } from '@/components/viewer/time';
import { ORIGIN_LABELS } from '@/core/captures/origin';
import { type formatUsd, usdColumn } from '@/core/format/money';
import { formatCount } from '@/core/format/number';
import { sessionHref } from '@/core/links';
import type { SessionSummary } from '@/core/sessions/views';
import { costOf, countedSignals } from '@/core/sessions/wording';
import { SignalBadge, SkillBadge } from './badges';

const SHOWN_SKILLS = 2;

function Skills({ skills }: { skills: string[] }): ReactNode {
  const more = skills.slice(SHOWN_SKILLS);
  return (
    <span className="flex flex-wrap gap-1 @5xl:w-max @5xl:max-w-36 @5xl:*:max-w-full!">
      {skills.slice(0, SHOWN_SKILLS).map((name) => (
        <SkillBadge key={name} name={name} />
      ))}
      {more.length > 0 && <Badge title={more.join(', ')}>+{formatCount(more.length)}</Badge>}
    </span>
  );
}

function Signals({ signals }: Pick<SessionSummary, 'signals'>): ReactNode {
  const counted = countedSignals(signals);
  if (counted.length === 0) return null;
  return (
    <span className="flex max-w-60 flex-wrap gap-1 @3xl:w-max">
      {counted.map((signal) => (
        <SignalBadge key={signal.kind} {...signal} />
      ))}
    </span>
  );
}

const columnsWith = (usd: typeof formatUsd, showTeam: boolean): Column<SessionSummary>[] => [
  {
    id: 'session',
    header: 'Session',
    grow: true,
    cell: ({ session, title, user, project, team, origin }) => (
      <span className="block min-w-0" title={title ?? undefined}>
        <span className="block truncate font-medium">{title || `Session ${session}`}</span>
        <span className="block truncate text-xs/5 text-muted">
          {[user, project, ORIGIN_LABELS[origin], showTeam && `team ${team}`].filter(Boolean).join(' · ')}
        </span>
      </span>
    ),
  },
  {
    id: 'skills',
    header: 'Skills',
    from: 'lg',
    fold: true,
    cell: ({ skills }) => skills.length > 0 && <Skills skills={skills} />,
  },
  { id: 'signals', header: 'Signals', from: 'md', fold: true, cell: ({ signals }) => <Signals signals={signals} /> },
  { id: 'turns', header: 'Turns', numeric: true, from: 'sm', cell: ({ turns }) => formatCount(turns) },
  { id: 'cost', header: 'Cost', numeric: true, cell: (session) => costOf(session, usd) },
  {
    id: 'time',
    header: 'Last call',
    numeric: true,
    from: 'sm',
    cell: ({ ended_at }) => (
      <span className="text-muted">
        <Time value={ended_at} />
      </span>
    ),
  },
];

interface SessionTableProps {
  sessions: SessionSummary[];
  showTeam: boolean;
  empty: ReactNode;
}

export function SessionTable({ sessions, showTeam, empty }: SessionTableProps): ReactNode {
  const columns = useMemo(
    () => columnsWith(usdColumn(sessions.map(({ cost_usd }) => cost_usd)), showTeam),
    [sessions, showTeam],
  );
  return (
    <DataTable
      label="Sessions"
      columns={columns}
      rows={sessions}
      // The server has put the rows in order, by the URL's `sort`.
      sortParam="table_sort"
      rowId={({ session, team }) => JSON.stringify([session, team])}
      rowHref={({ session, team }) => sessionHref({ session, team })}
      empty={empty}
    />
  );
}
