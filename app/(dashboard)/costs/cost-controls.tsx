'use client';

import { useQueryStates } from 'nuqs';
import { type ReactNode, useTransition } from 'react';
import { FacetFilter } from '@/components/filters/facet-filter';
import { RangeFilter } from '@/components/filters/range-filter';
import { LoadingBar } from '@/components/ui/loading-bar';
import { Segmented } from '@/components/ui/segmented';
import type { RangePreset } from '@/core/format/time-range';
import type { CaptureFacets } from '@/services/captures/capture-facets';
import { type CostParams, costParams } from './params';

const MEASURES = [
  { value: 'cost', label: 'Cost' },
  { value: 'tokens', label: 'Tokens' },
] as const;

const STACKS = [
  { value: 'model', label: 'By model' },
  { value: 'team', label: 'By team' },
] as const;

function useCostParams(): { params: CostParams; set: (change: Partial<CostParams>) => void; loading: boolean } {
  const [loading, startTransition] = useTransition();
  const [params, set] = useQueryStates(costParams, { shallow: false, history: 'push', startTransition });
  return { params, set, loading };
}

export function CostFilters({ facets, fallback }: { facets: CaptureFacets; fallback: RangePreset }): ReactNode {
  const { params, set, loading } = useCostParams();
  return (
    <search aria-label="Filters" className="flex flex-wrap items-center gap-2">
      {loading && <LoadingBar />}
      <RangeFilter value={params} fallback={fallback} onChange={set} />
      <FacetFilter label="Team" options={facets.teams} value={params.team} onChange={(team) => set({ team })} />
      <FacetFilter label="Model" options={facets.models} value={params.model} onChange={(model) => set({ model })} />
      <FacetFilter
        label="Project"
        options={facets.projects}
        value={params.project}
        onChange={(project) => set({ project })}
      />
    </search>
  );
}

export function ChartControls(): ReactNode {
  const { params, set, loading } = useCostParams();
  return (
    <>
      {loading && <LoadingBar />}
      <Segmented label="Measure" options={MEASURES} value={params.measure} onChange={(measure) => set({ measure })} />
      <Segmented label="Stack" options={STACKS} value={params.stack} onChange={(stack) => set({ stack })} />
    </>
  );
}
