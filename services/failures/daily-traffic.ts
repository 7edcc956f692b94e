import type { DayCounts } from '@/core/failures/trend';
import { groupBy } from '@/core/group-by';
import { DAY_MS } from '@/core/time/time';
import { pg } from '@/db/client';
import { layersWith } from '@/services/captures/rollups/rollup-layers';

const DAILY = layersWith([]).find(({ ms }) => ms === DAY_MS)?.id ?? 0;

/** Reads these teams' captures of real traffic by day, to judge trends against. The caller has checked that the actor may see them. */
export async function dailyTraffic(teams: string[]): Promise<(team: string) => DayCounts> {
  const rows = await pg()<{ team: string; day: number; captures: number }[]>`
    select team, floor(extract(epoch from bucket) / 86400)::int as day, sum(captures)::float8 as captures
    from cost_totals where layer = ${DAILY} and traffic = 'real' and team = any(${[...new Set(teams)]}::text[]) group by 1, 2`;
  const byTeam = groupBy(rows, ({ team }) => team);
  return (team) => new Map(byTeam.get(team)?.map(({ day, captures }) => [day, captures]));
}
