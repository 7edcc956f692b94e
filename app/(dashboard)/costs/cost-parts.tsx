import type { ReactNode } from 'react';
import type { CaptureParams } from '@/app/(dashboard)/captures/params';
import { Stat, Stats } from '@/components/ui/stat';
import type { Outlook } from '@/core/costs/periods';
import { usdColumn } from '@/core/format/money';
import { formatShare, plural } from '@/core/format/number';
import { formatMonth } from '@/core/time/time';
import { FigureLink } from './figure-link';
import type { Costs } from './load-costs';
import { behindHref } from './params';

export function CostParts({ costs, outlook }: { costs: Costs; outlook: Outlook }): ReactNode {
  const { params, cache, failing, real, benchmark } = costs;
  const format = usdColumn([costs.total.cost_usd]);
  const amount = (usd: number | null, more: Partial<CaptureParams>, after: string = ''): ReactNode => (
    <FigureLink href={behindHref(params, more)}>{format(usd) + after}</FigureLink>
  );
  const thisMonth = { range: null, from: outlook.from, to: null };
  const lost = (cache.saved_usd ?? 0) < 0;
  return (
    <Stats>
      <Stat
        label={`Forecast for ${formatMonth(outlook.from)}`}
        value={amount(outlook.forecast_usd, thisMonth)}
        hint={`${format(outlook.spent_usd)} so far`}
      />
      <Stat
        label={lost ? 'Lost to cache writes' : 'Saved by caching'}
        value={amount(cache.saved_usd && Math.abs(cache.saved_usd), { usage: 'cached' })}
        hint={`Hit rate ${formatShare(cache.hit_rate)}`}
      />
      <Stat
        label="Spent on failures"
        value={amount(failing.cost_usd, { failing: true })}
        hint={plural(failing.captures, 'failing capture')}
      />
      {!params.traffic && (
        <Stat
          label="Spent on benchmarks"
          value={amount(benchmark.cost_usd, { traffic: 'benchmark' })}
          hint={amount(real.cost_usd, { traffic: 'real' }, ' on real traffic')}
        />
      )}
    </Stats>
  );
}
