import type { ReactNode } from 'react';
import { attempt } from '@/app/_server/outcomes';
import { Notice } from '@/components/ui/notice';
import { TextLink } from '@/components/ui/text-link';
import type { Actor } from '@/core/access/actor';
import { changePct } from '@/core/costs/views';
import { formatUsd } from '@/core/format/money';
import { formatPercentDelta, plural } from '@/core/format/number';
import { describeLeftOut } from '@/core/prices/price-gap';
import { whatIf } from '@/services/costs/what-if';
import type { Costs } from './load-costs';
import { behindHref } from './params';

export async function WhatIfAnswer({
  actor,
  costs,
  on,
}: {
  actor: Actor;
  costs: Costs;
  on: string;
}): Promise<ReactNode> {
  const result = await attempt(whatIf(actor, { ...costs.filters, on }));
  if (result.error !== undefined) return <Notice tone="warn">{result.error}</Notice>;
  const { cost_usd, actual_usd, uncached_usd, captures, unpriced, left_out } = result.value;
  const change = changePct(cost_usd, actual_usd);
  return (
    <div role="status" className="flex flex-col gap-1 tabular-nums">
      {captures > 0 && (
        <>
          <p>
            <span className="text-xl font-semibold tracking-tight">{formatUsd(cost_usd)}</span> in place of{' '}
            <TextLink href={behindHref(costs.params)}>{formatUsd(actual_usd)}</TextLink>
            {change !== null && ` (${formatPercentDelta(change)})`}
          </p>
          <p className="text-muted">With no caching it would be {formatUsd(uncached_usd)}.</p>
        </>
      )}
      {unpriced.captures > 0 && (
        <p className="text-muted">
          <TextLink href={behindHref(costs.params, { usage: 'unpriced' })}>
            {plural(unpriced.captures, 'unpriced capture')}
          </TextLink>{' '}
          would add {formatUsd(unpriced.cost_usd)}.
        </p>
      )}
      {left_out.length > 0 && <p className="text-xs text-muted">{describeLeftOut(left_out)}</p>}
      <p className="text-xs text-muted">Another model counts tokens differently, and may need more or fewer turns.</p>
    </div>
  );
}
