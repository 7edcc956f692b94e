import Link from 'next/link';
import type { ReactNode } from 'react';
import { Stat, Stats } from '@/components/ui/stat';
import type { CostTotal } from '@/core/capture/views';
import { formatUsd } from '@/core/format/money';
import { formatCompact, formatCount, formatShare, plural } from '@/core/format/number';

function tokens(count: number): ReactNode {
  return <span title={formatCount(count)}>{formatCompact(count)}</span>;
}

/** The totals, each with what it leaves out or only estimates. */
export function CostTotals({ total, period }: { total: CostTotal; period?: string }): ReactNode {
  const { unpriced, estimated, input_tokens, output_tokens } = total;
  const missing = (
    <Link href="/settings" prefetch={false} className="link">
      Leaves out {plural(unpriced, 'unpriced capture')}
    </Link>
  );
  return (
    <Stats>
      <Stat
        label={period ? `Cost, ${period}` : 'Cost'}
        value={formatUsd(total.cost_usd)}
        hint={unpriced > 0 ? missing : 'Nothing is unpriced'}
      />
      <Stat
        label="Captures"
        value={formatCount(total.captures)}
        hint={`${estimated > 0 ? formatCount(estimated) : 'None'} with estimated usage`}
      />
      <Stat
        label="Input tokens"
        value={tokens(input_tokens)}
        hint={input_tokens > 0 && `${formatShare(total.cache_read_tokens / input_tokens)} read from cache`}
      />
      <Stat
        label="Output tokens"
        value={tokens(output_tokens)}
        hint={output_tokens > 0 && `${formatShare(total.reasoning_tokens / output_tokens)} reasoning`}
      />
    </Stats>
  );
}
