'use client';

import type { ReactNode } from 'react';
import type { CaptureParams } from '@/app/(dashboard)/captures/params';
import { FacetFilter, FilterChip } from '@/components/filters/facet-filter';
import { RangeFilter } from '@/components/filters/range-filter';
import { SearchFilter } from '@/components/filters/search-filter';
import { Segmented } from '@/components/ui/segmented';
import { ORIGIN_LABELS } from '@/core/format/origin';
import type { CaptureFacets } from '@/services/captures/capture-facets';

const OUTCOMES = [
  { value: 'all', label: 'All' },
  { value: 'failing', label: 'Failing' },
] as const;

const ORIGINS = Object.entries(ORIGIN_LABELS).map(([value, label]) => ({ value, label }));

interface CaptureFiltersProps {
  params: CaptureParams;
  facets: CaptureFacets;
  onChange: (change: Partial<CaptureParams>) => void;
  children: ReactNode;
}

export function CaptureFilters({ params, facets, onChange, children }: CaptureFiltersProps): ReactNode {
  function bind(name: Exclude<keyof CaptureParams, 'failing' | 'range'>): {
    value: string | null;
    onChange: (value: string | null) => void;
  } {
    return { value: params[name], onChange: (value) => onChange({ [name]: value }) };
  }

  return (
    <search aria-label="Filters" className="flex flex-wrap items-center gap-2">
      <Segmented
        label="Outcome"
        options={OUTCOMES}
        value={params.failing ? 'failing' : 'all'}
        onChange={(outcome) => onChange({ failing: outcome === 'failing' || null })}
      />
      <SearchFilter label="Search prompts, replies, errors, tools" {...bind('q')} />
      <FacetFilter label="Team" options={facets.teams} {...bind('team')} />
      <FacetFilter label="Model" options={facets.models} {...bind('model')} />
      <FacetFilter label="Project" options={facets.projects} {...bind('project')} />
      <FacetFilter label="Origin" options={ORIGINS} {...bind('origin')} />
      <RangeFilter value={params} fallback="all" onChange={onChange} />
      <FilterChip label="User" {...bind('user')} />
      <FilterChip label="Session" {...bind('session')} />
      <FilterChip label="Loads skill" {...bind('skill')} />
      <FilterChip label="Skill" {...bind('active_skill')} />
      <FilterChip label="MCP server" {...bind('server')} />
      <FilterChip label="Traffic" {...bind('traffic')} />
      <FilterChip label="Without" {...bind('without')} />
      <FilterChip label="Usage" {...bind('usage')} />
      <FilterChip label="Run" {...bind('run')} />
      <FilterChip label="Cause" {...bind('cause')} value={params.cause?.slice(0, 8) ?? null} />
      {children}
    </search>
  );
}
