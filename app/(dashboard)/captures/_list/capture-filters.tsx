'use client';

import type { ReactNode } from 'react';
import type { CaptureParams } from '@/app/(dashboard)/captures/params';
import { RangeFilter } from '@/components/filters/range-filter';
import { FacetFilter, FilterChip, SearchFilter, type TextFilter } from '@/components/filters/value-filters';
import { ButtonLink } from '@/components/ui/button';
import type { Option } from '@/components/ui/input';
import { Segmented } from '@/components/ui/segmented';
import { type CaptureCounts, FACETS, type Facet } from '@/core/captures/counts';
import { ORIGIN_LABELS } from '@/core/captures/origin';
import { formatCompact, formatCount } from '@/core/format/number';
import { sessionHref } from '@/core/links';
import type { Origin } from '@/core/records/record';
import { LiveButton } from './live-controls';

const FACET_LABELS: Record<Facet, string> = {
  team: 'Team',
  model: 'Model',
  project: 'Project',
  user: 'User',
  origin: 'Origin',
};

interface CaptureFiltersProps {
  params: CaptureParams;
  /** Undefined until they have arrived. */
  counts: CaptureCounts | undefined;
  onChange: (change: Partial<CaptureParams>) => void;
  children: ReactNode;
}

/** The chosen value goes without its count, which would change the width of its control with every new capture. */
function optionsOf(facet: Facet, chosen: string | null, counts: CaptureCounts | undefined): Option[] {
  const { values = [], capped = false } = counts?.facets[facet] ?? {};
  const nameOf = (value: string): string => (facet === 'origin' ? ORIGIN_LABELS[value as Origin] : value);
  const others = values
    .filter(({ value }) => value !== chosen)
    .map(({ value, captures }) => ({
      value,
      label: `${nameOf(value)} (${formatCount(captures)}${capped ? '+' : ''})`,
    }));
  return chosen ? [{ value: chosen, label: nameOf(chosen) }, ...others] : others;
}

function outcomesOf(counts: CaptureCounts | undefined): { value: string; label: string; count: string }[] {
  const { captures = 0, failing = 0, routine = 0, capped = false } = counts?.outcome ?? {};
  const count = (value: number): string => (counts ? `${formatCompact(value)}${capped ? '+' : ''}` : '');
  return [
    { value: 'all', label: 'All', count: count(captures) },
    { value: 'failing', label: 'Failing', count: count(failing - routine) },
    { value: 'routine', label: 'Routine', count: count(routine) },
  ];
}

export function CaptureFilters({ params, counts, onChange, children }: CaptureFiltersProps): ReactNode {
  const bind = (name: Exclude<keyof CaptureParams, 'failing' | 'routine' | 'range' | 'live'>): TextFilter => ({
    value: params[name],
    onChange: (value) => onChange({ [name]: value }),
  });

  return (
    <search aria-label="Filters" className="flex flex-col gap-2">
      <div className="flex flex-wrap items-center gap-2">
        <SearchFilter label="Search prompts, replies, errors, tools" {...bind('q')} />
        <RangeFilter value={params} fallback="all" onChange={onChange} />
        <LiveButton
          live={params.live === true && !params.cursor}
          onChange={(live) => onChange(live ? { live, to: null } : { live: null })}
        />
      </div>
      <div className="flex flex-wrap items-center gap-2">
        <Segmented
          label="Outcome"
          options={outcomesOf(counts)}
          value={params.routine ? 'routine' : params.failing ? 'failing' : 'all'}
          onChange={(outcome) =>
            onChange({ failing: outcome === 'failing' || null, routine: outcome === 'routine' || null })
          }
        />
        {FACETS.map((facet) => (
          <FacetFilter
            key={facet}
            steady
            label={FACET_LABELS[facet]}
            options={optionsOf(facet, params[facet], counts)}
            {...bind(facet)}
          />
        ))}
        <FilterChip
          label="Outcome"
          value={params.failing === false ? 'Not failing' : null}
          onChange={() => onChange({ failing: null })}
        />
        <FilterChip label="Session" {...bind('session')} />
        <FilterChip label="Loads skill" {...bind('skill')} />
        <FilterChip label="Skill" {...bind('active_skill')} />
        <FilterChip label="MCP server" {...bind('server')} />
        <FilterChip label="Traffic" {...bind('traffic')} />
        <FilterChip label="Without" {...bind('without')} />
        <FilterChip label="Usage" {...bind('usage')} />
        <FilterChip label="Run" {...bind('run')} />
        <FilterChip label="Cause" {...bind('cause')} value={params.cause?.slice(0, 8) ?? null} />
        {params.session && (
          <ButtonLink href={sessionHref({ session: params.session, team: params.team })}>
            Read as one conversation
          </ButtonLink>
        )}
        {children}
      </div>
    </search>
  );
}
