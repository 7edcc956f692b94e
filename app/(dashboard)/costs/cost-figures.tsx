import type { ReactNode } from 'react';
import type { CaptureParams } from '@/app/(dashboard)/captures/params';
import { Stat, Stats } from '@/components/ui/figures';
import { TextLink } from '@/components/ui/text-link';
import type { Outlook } from '@/core/costs/periods';
import { changePct } from '@/core/costs/views';
import { formatUsd, usdColumn } from '@/core/format/money';
import { formatCompact, formatCount, formatPercentDelta, formatShare, plural } from '@/core/format/number';
import { formatMonth } from '@/core/time/time';
import type { Costs } from './load-costs';
import { capturesBehindHref } from './params';

/** A figure that opens what is behind it, and looks like a link only when pointed at. */
export function FigureLink({ href, children }: { href: string; children: ReactNode }): ReactNode {
  return (
    <TextLink href={href} className="underline-offset-4 hover:underline">
      {children}
    </TextLink>
  );
}

/** The totals, each with what it leaves out or only estimates. */
export function CostTotals({ costs }: { costs: Costs }): ReactNode {
  const { total, previous, params } = costs;
  const { unpriced, estimated, input_tokens, output_tokens } = total;
  const linked = (figure: ReactNode): ReactNode => <FigureLink href={capturesBehindHref(params)}>{figure}</FigureLink>;
  const tokens = (count: number): ReactNode => linked(<span title={formatCount(count)}>{formatCompact(count)}</span>);
  const change = changePct(total.cost_usd, previous?.total.cost_usd);
  const costHint = (
    <>
      {previous && change !== null && (
        <p>
          <FigureLink href={capturesBehindHref({ ...params, range: null, from: previous.from, to: previous.to })}>
            {formatPercentDelta(change)} on {formatUsd(previous.total.cost_usd)} the period before
          </FigureLink>
        </p>
      )}
      {unpriced > 0 ? (
        <TextLink href={capturesBehindHref(params, { usage: 'unpriced' })}>
          Leaves out {plural(unpriced, 'unpriced capture')}
        </TextLink>
      ) : (
        'Nothing is unpriced'
      )}
    </>
  );
  const estimates = (
    <TextLink href={capturesBehindHref(params, { usage: 'estimated' })}>
      {formatCount(estimated)} with estimated usage
    </TextLink>
  );
  return (
    <Stats>
      <Stat label="Cost" value={linked(formatUsd(total.cost_usd))} hint={costHint} />
      <Stat
        label="Captures"
        value={linked(formatCount(total.captures))}
        hint={estimated > 0 ? estimates : 'None with estimated usage'}
      />
      <Stat
        label="Input tokens"
        value={tokens(input_tokens)}
        hint={input_tokens > 0 && `${formatShare(costs.cache.hit_rate)} read from cache`}
      />
      <Stat
        label="Output tokens"
        value={tokens(output_tokens)}
        hint={output_tokens > 0 && `${formatShare(total.reasoning_tokens / output_tokens)} reasoning`}
      />
    </Stats>
  );
}

export function CostHighlights({ costs, outlook }: { costs: Costs; outlook: Outlook }): ReactNode {
  const { params, cache, failing, real, benchmark } = costs;
  const format = usdColumn([costs.total.cost_usd]);
  const amount = (usd: number | null, more: Partial<CaptureParams>, after: string = ''): ReactNode => (
    <FigureLink href={capturesBehindHref(params, more)}>{format(usd) + after}</FigureLink>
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
