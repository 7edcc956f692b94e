import { DAY_MS } from '@/core/time/time';
import { HOUR_MS } from '@/core/time/time-range';
import type { Random } from '@/demo/random';
import { type Setup, WORKLOADS, type Workload } from './workloads';

const DAYS = 30;
/** Longer than any conversation, so that none ends in the future. */
const MARGIN_MS = HOUR_MS / 6;

export interface Visit {
  workload: Workload;
  setup: Setup;
  time: number;
}

/** When conversations begin over the last 30 days, oldest first: most on weekdays, most around midday UTC. */
export function scheduleVisits(now: number, random: Random): Visit[] {
  const visits: Visit[] = [];
  for (let daysAgo = DAYS - 1; daysAgo >= 0; daysAgo--) {
    const midnight = now - (now % DAY_MS) - daysAgo * DAY_MS;
    const isWeekend = new Date(midnight).getUTCDay() % 6 === 0;
    for (const workload of WORKLOADS) {
      const episode = workload.episodes.find(({ from, to }) => daysAgo <= from && daysAgo >= to);
      const setup = { ...workload.setup, ...episode?.setup };
      const count = Math.round((isWeekend ? workload.weekend : workload.weekday) * (0.7 + 0.6 * random.fraction()));
      for (let made = 0; made < count; made++) {
        const hour = 5 + 8 * (random.fraction() + random.fraction());
        visits.push({ workload, setup, time: midnight + Math.round(hour * HOUR_MS) });
      }
    }
  }
  return visits.filter(({ time }) => time < now - MARGIN_MS).sort((a, b) => a.time - b.time);
}
