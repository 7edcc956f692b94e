import type { ReactNode } from 'react';
import { Stat, Stats } from '@/components/ui/stat';
import { TextLink } from '@/components/ui/text-link';
import { changePct } from '@/core/costs/views';
import { formatUsd } from '@/core/format/money';
import { formatCompact, formatCount, formatPercentDelta, formatShare, plural } from '@/core/format/number';
import { FigureLink } from './figure-link';
import type { Costs } from './load-costs';
import { behindHref } from './params';

/** The totals, each with what it leaves out or only estimates. */
export function CostTotals({ costs }: { costs: Costs }): ReactNode {
  const { total, previous, params } = costs;
  const { unpriced, estimated, input_tokens, output_tokens } = total;
  const linked = (figure: ReactNode): ReactNode => <FigureLink href={behindHref(params)}>{figure}</FigureLink>;
  const tokens = (count: number): ReactNode => linked(<span title={formatCount(count)}>{formatCompact(count)}</span>);
  const change = changePct(total.cost_usd, previous?.total.cost_usd);
  const costHint = (
    <>
      {previous && change !== null && (
        <p>
          <FigureLink href={behindHref({ ...params, range: null, from: previous.from, to: previous.to })}>
            {formatPercentDelta(change)} on {formatUsd(previous.total.cost_usd)} the period before
          </FigureLink>
        </p>
      )}
      {unpriced > 0 ? (
        <TextLink href={behindHref(params, { usage: 'unpriced' })}>
          Leaves out {plural(unpriced, 'unpriced capture')}
        </TextLink>
      ) : (
        'Nothing is unpriced'
      )}
    </>
  );
  const estimates = (
    <TextLink href={behindHref(params, { usage: 'estimated' })}>{formatCount(estimated)} with estimated usage</TextLink>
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
