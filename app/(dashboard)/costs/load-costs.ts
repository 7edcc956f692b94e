import { resolveRange } from '@/components/filters/range-params';
import type { Actor } from '@/core/access/actor';
import type { CostGroup, CostReport, CostRow, CostTotal } from '@/core/capture/views';
import { type CostSeries, costSeries } from '@/core/format/cost-series';
import { isTimeZone, wallClock } from '@/core/format/time';
import { getCosts } from '@/services/costs/get-costs';
import type { CostParams } from './params';

export interface Costs {
  /** With the range that was used, where the URL named none. */
  params: CostParams;
  total: CostTotal;
  chart: CostSeries;
  by: Record<'team' | 'model' | 'day', CostRow[]>;
}

async function costsFor(actor: Actor, params: CostParams, viewerZone: string): Promise<Costs> {
  const { team, model, project, stack, measure } = params;
  const range = resolveRange(params, viewerZone);
  const filters = { ...range, team: team ?? undefined, model: model ?? undefined, project: project ?? undefined };
  const by = (...group_by: CostGroup[]): Promise<CostReport> => getCosts(actor, { ...filters, group_by });
  const [stacked, teams, models, days] = await Promise.all([by('day', stack), by('team'), by('model'), by('day')]);

  const today = wallClock(Date.now(), isTimeZone(range.tz) ? range.tz : viewerZone).day;
  const span = [range.from, range.to ?? (range.from && today)].flatMap((end) =>
    end?.length === today.length ? end : [],
  );
  return {
    params,
    total: teams.total,
    chart: costSeries(stacked.rows, { stack, measure, span }),
    by: { team: teams.rows, model: models.rows, day: days.rows },
  };
}

/** With no range asked for it is the last 30 days, or all time if those are empty, as after importing old logs. */
export async function loadCosts(actor: Actor, params: CostParams, viewerZone: string): Promise<Costs> {
  if (params.range || params.from || params.to) return costsFor(actor, params, viewerZone);
  const recent = await costsFor(actor, { ...params, range: '30d' }, viewerZone);
  return recent.total.captures > 0 ? recent : costsFor(actor, { ...params, range: 'all' }, viewerZone);
}
