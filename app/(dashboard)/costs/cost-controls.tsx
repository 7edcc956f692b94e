'use client';

import type { ReactNode } from 'react';
import { RangeFilter } from '@/components/filters/range-filter';
import { useServerParams } from '@/components/filters/use-server-params';
import { FacetFilter, FilterChip, type TextFilter } from '@/components/filters/value-filters';
import { Button } from '@/components/ui/button';
import { Input, onFields } from '@/components/ui/input';
import { LoadingBar } from '@/components/ui/loading-bar';
import { Segmented } from '@/components/ui/segmented';
import type { RangePreset } from '@/core/time/time-range';
import type { CaptureFacets } from '@/services/captures/capture-facets';
import { costParams } from './params';

const MEASURES = [
  { value: 'cost', label: 'Cost' },
  { value: 'tokens', label: 'Tokens' },
] as const;

const STACKS = [
  { value: 'model', label: 'By model' },
  { value: 'team', label: 'By team' },
] as const;

const TRAFFIC = [
  { value: 'real', label: 'Real traffic' },
  { value: 'benchmark', label: 'Benchmarks' },
];

type Filter = 'team' | 'model' | 'project' | 'traffic' | 'user' | 'skill' | 'server' | 'without';

interface CostFiltersProps {
  facets: CaptureFacets;
  fallback: RangePreset;
  /** For a page that offers no choice between real traffic and benchmarks. */
  realOnly?: boolean;
}

export function CostFilters({ facets, fallback, realOnly }: CostFiltersProps): ReactNode {
  const [params, set, loading] = useServerParams(costParams);
  const bind = (name: Filter): TextFilter => ({
    value: params[name],
    onChange: (value) => set({ [name]: value }),
  });
  return (
    <search aria-label="Filters" className="flex flex-wrap items-center gap-2">
      {loading && <LoadingBar />}
      <RangeFilter value={params} fallback={fallback} onChange={set} />
      <FacetFilter label="Team" options={facets.teams} {...bind('team')} />
      <FacetFilter label="Model" options={facets.models} {...bind('model')} />
      <FacetFilter label="Project" options={facets.projects} {...bind('project')} />
      {!realOnly && <FacetFilter label="Call" options={TRAFFIC} {...bind('traffic')} />}
      <FilterChip label="User" {...bind('user')} />
      <FilterChip label="Skill" {...bind('skill')} />
      <FilterChip label="MCP server" {...bind('server')} />
      <FilterChip label="Without" {...bind('without')} />
    </search>
  );
}

export function WhatIfForm({ models }: { models: string[] }): ReactNode {
  const [params, set, loading] = useServerParams(costParams);

  return (
    <form onSubmit={onFields((form) => set({ on: String(form.get('on')).trim() || null }))} className="flex gap-2">
      <Input
        key={params.on}
        name="on"
        aria-label="Model to price on"
        placeholder="Any model, such as gpt-5.4-mini"
        list="models-in-use"
        defaultValue={params.on ?? ''}
        className="flex-1"
      />
      <datalist id="models-in-use">
        {models.map((model) => (
          <option key={model} value={model} />
        ))}
      </datalist>
      <Button type="submit" busy={loading}>
        Price it
      </Button>
    </form>
  );
}

export function ChartControls(): ReactNode {
  const [params, set, loading] = useServerParams(costParams);
  return (
    <>
      {loading && <LoadingBar />}
      <Segmented label="Measure" options={MEASURES} value={params.measure} onChange={(measure) => set({ measure })} />
      <Segmented label="Stack" options={STACKS} value={params.stack} onChange={(stack) => set({ stack })} />
    </>
  );
}
