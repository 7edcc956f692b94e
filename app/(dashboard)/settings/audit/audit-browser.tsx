'use client';

import { ScrollText } from 'lucide-react';
import type { ReactNode } from 'react';
import { LoadFailure } from '@/components/filters/load-failure';
import { RangeFilter } from '@/components/filters/range-filter';
import { useServerParams } from '@/components/filters/use-server-params';
import { SearchFilter } from '@/components/filters/value-filters';
import type { Column } from '@/components/table/column';
import { DataTable } from '@/components/table/data-table';
import { Button } from '@/components/ui/button';
import { Card, EmptyState } from '@/components/ui/card';
import { Select } from '@/components/ui/input';
import { LoadingBar } from '@/components/ui/loading-bar';
import type { ActionResult } from '@/components/ui/use-action';
import { Time } from '@/components/viewer/time';
import { AUDIT_ACTIONS, AUDIT_SUBJECTS, type AuditEntry, describeDetail } from '@/core/audit/audit-entry';
import type { Page } from '@/core/page';
import { auditParams } from './params';

function Who({ entry: { actor, actor_kind } }: { entry: AuditEntry }): ReactNode {
  const name = { local: 'The server or its command line', key: `Key ${actor}`, user: actor }[actor_kind];
  return <span className="block whitespace-normal text-muted wrap-anywhere @max-3xl:text-xs @3xl:w-56">{name}</span>;
}

const COLUMNS: Column<AuditEntry>[] = [
  {
    id: 'time',
    header: 'When',
    cell: ({ timestamp }) => (
      <span className="text-muted">
        <Time value={timestamp} />
      </span>
    ),
  },
  {
    id: 'what',
    header: 'What',
    grow: true,
    cell: ({ action, target, detail }) => (
      <span className="block whitespace-normal wrap-anywhere">
        {AUDIT_ACTIONS[action]} <span className="font-medium">{target}</span>
        <span className="block text-xs/5 text-muted empty:hidden">{describeDetail(detail)}</span>
      </span>
    ),
  },
  {
    id: 'team',
    header: 'Team',
    from: 'sm',
    fold: true,
    cell: ({ team }) => team && <span className="block max-w-32 truncate @3xl:max-w-48 @max-md:text-xs">{team}</span>,
  },
  { id: 'who', header: 'Who', from: 'md', fold: true, cell: (entry) => <Who entry={entry} /> },
];

function AuditTable({ entries }: { entries: AuditEntry[] }): ReactNode {
  const empty = (
    <EmptyState icon={<ScrollText />} title="No entries here">
      Sign-ins, approvals, keys, roles, invitations, prices, team settings and deletions are recorded as they happen.
    </EmptyState>
  );
  return <DataTable label="Audit log" columns={COLUMNS} rows={entries} empty={empty} />;
}

export function AuditBrowser({ page, teams }: { page: ActionResult<Page<AuditEntry>>; teams: string[] }): ReactNode {
  const [params, setParams, loading] = useServerParams(auditParams);
  const show = (change: Partial<typeof params>): void => void setParams({ cursor: null, ...change });
  const older = page.error === undefined ? page.value.next_cursor : null;

  function choice(param: 'team' | 'action', label: string, options: string[]): ReactNode {
    const value = params[param];
    return (
      <Select
        aria-label={label}
        placeholder={`All ${label.toLowerCase()}s`}
        options={[...new Set(value ? [...options, value] : options)].sort()}
        value={value ?? ''}
        onChange={(event) => show({ [param]: event.target.value || null })}
      />
    );
  }

  return (
    <div className="flex flex-col gap-3">
      {loading && <LoadingBar />}
      <search aria-label="Filters" className="flex flex-wrap items-center gap-2">
        <SearchFilter label="Search the audit log" value={params.q} onChange={(q) => show({ q })} />
        {(teams.length > 1 || params.team) && choice('team', 'Team', teams)}
        {choice('action', 'Kind', AUDIT_SUBJECTS)}
        <RangeFilter value={params} fallback="all" onChange={show} />
      </search>
      {page.error === undefined ? (
        <Card flush>
          <AuditTable entries={page.value.items} />
        </Card>
      ) : (
        <LoadFailure page="/settings/audit" failure={page} />
      )}
      <div className="flex justify-end gap-2">
        {params.cursor && <Button onClick={() => show({})}>Newest</Button>}
        {older && <Button onClick={() => show({ cursor: older })}>Older</Button>}
      </div>
    </div>
  );
}
