'use client';

import type { ReactNode } from 'react';
import { RangeFilter } from '@/components/filters/range-filter';
import { useServerParams } from '@/components/filters/use-server-params';
import { FacetFilter, FilterChip, SearchFilter, type TextFilter } from '@/components/filters/value-filters';
import { Select } from '@/components/ui/input';
import { LoadingBar } from '@/components/ui/loading-bar';
import { Segmented } from '@/components/ui/segmented';
import { formatCount } from '@/core/format/number';
import { SIGNAL_KINDS } from '@/core/sessions/session';
import type { SessionStats } from '@/core/sessions/views';
import { SIGNAL_LABELS } from '@/core/sessions/wording';
import type { SessionFacets } from '@/services/sessions/list-sessions';
import { type SessionParams, sessionParams } from './params';

const SORTS = [
  { value: 'time', label: 'Latest first' },
  { value: 'cost', label: 'Highest cost first' },
  { value: 'turns', label: 'Most turns first' },
  { value: 'signals', label: 'Most signals first' },
];

/** `stats` are those of every filter but the signal, so that each kind says how many sessions it would leave. */
export function SessionFilterBar({ facets, stats }: { facets: SessionFacets; stats?: SessionStats }): ReactNode {
  const [params, setParams, loading] = useServerParams(sessionParams);
  const set = (change: Partial<SessionParams>): void => void setParams({ ...change, page: null });
  const bind = (name: keyof SessionFacets | 'q' | 'cause' | 'origin'): TextFilter => ({
    value: params[name],
    onChange: (value) => set({ [name]: value }),
  });
  const counted = (label: string, count?: number): string =>
    count === undefined ? label : `${label} (${formatCount(count)})`;
  const kinds = [
    { value: '', label: counted('All', stats?.sessions) },
    ...SIGNAL_KINDS.map((kind) => ({ value: kind, label: counted(SIGNAL_LABELS[kind], stats?.sessions_with[kind]) })),
  ];
  return (
    <search aria-label="Filters" className="flex flex-col gap-2">
      {loading && <LoadingBar />}
      <div className="flex flex-wrap items-center gap-2">
        <SearchFilter label="Search by words or id" {...bind('q')} />
        <RangeFilter value={params} fallback="all" onChange={set} />
        <FacetFilter label="Team" options={facets.team.length > 1 ? facets.team : []} {...bind('team')} />
        <FacetFilter label="User" options={facets.user} {...bind('user')} />
        <FacetFilter label="Project" options={facets.project} {...bind('project')} />
        <FacetFilter label="Skill" options={facets.skill} {...bind('skill')} />
        <FilterChip label="Cause" {...bind('cause')} />
        <FilterChip label="Origin" {...bind('origin')} />
      </div>
      <div className="flex flex-wrap items-center justify-between gap-2">
        <Segmented
          label="Signal"
          options={kinds}
          value={params.signal ?? ''}
          onChange={(signal) => set({ signal: signal || null })}
        />
        <Select
          aria-label="Order"
          options={SORTS}
          value={params.sort ?? 'time'}
          onChange={(event) => set({ sort: event.target.value })}
        />
      </div>
    </search>
  );
}
