import { resolveRange } from '@/components/filters/range-params';
import type { Actor } from '@/core/access/actor';
import type { CostFilterInput } from '@/core/captures/filters';
import { type CostSeries, costSeries } from '@/core/costs/cost-series';
import type { ComparedRow, CostSummary } from '@/core/costs/views';
import { dayIn } from '@/core/time/time-range';
import { defaultRange } from '@/services/costs/default-range';
import { summarizeCosts } from '@/services/costs/summarize-costs';
import type { CostParams } from './params';

export interface Costs extends Omit<CostSummary, 'tables'> {
  /** With the range that was used, where the URL named none. */
  params: CostParams;
  /** The same, as the services take it. */
  filters: CostFilterInput;
  chart: CostSeries;
  teams: ComparedRow[];
  breakdown: ComparedRow[];
}

async function costsFor(actor: Actor, params: CostParams, viewerZone: string): Promise<Costs> {
  const { stack, measure, by, on, range: preset, ...labels } = params;
  const range = resolveRange(params, viewerZone);
  const filters = Object.fromEntries(Object.entries({ ...labels, ...range }).filter(([, value]) => value));
  const { tables, ...summary } = await summarizeCosts(actor, filters, [['day', stack], ['team'], [by]]);
  const [stacked = [], teams = [], breakdown = []] = tables;

  const today = dayIn(Date.now(), range.tz);
  const span = [range.from, range.to ?? (range.from && today)].flatMap((end) =>
    end?.length === today.length ? end : [],
  );
  return { ...summary, params, filters, chart: costSeries(stacked, { stack, measure, span }), teams, breakdown };
}

/** With no range asked for it is the overview's, or all time if the filters leave that empty. */
export async function loadCosts(actor: Actor, params: CostParams, viewerZone: string): Promise<Costs> {
  if (params.range || params.from || params.to) return costsFor(actor, params, viewerZone);
  const range = await defaultRange(actor, params.tz ?? viewerZone);
  const costs = await costsFor(actor, { ...params, range }, viewerZone);
  return range === 'all' || costs.total.captures > 0 ? costs : costsFor(actor, { ...params, range: 'all' }, viewerZone);
}
