'use client';

import type { ReactNode } from 'react';
import { LoadFailure } from '@/components/filters/load-failure';
import { RangeFilter } from '@/components/filters/range-filter';
import { SearchFilter } from '@/components/filters/search-filter';
import { useServerParams } from '@/components/filters/use-server-params';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { LoadingBar } from '@/components/ui/loading-bar';
import { Select } from '@/components/ui/select';
import type { ActionResult } from '@/components/ui/use-action';
import { AUDIT_SUBJECTS, type AuditEntry } from '@/core/audit/audit-entry';
import type { Page } from '@/core/page';
import { AuditTable } from './audit-table';
import { auditParams } from './params';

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
