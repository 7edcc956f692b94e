import type { ReactNode } from 'react';
import { Card } from '@/components/ui/card';
import { TextLink } from '@/components/ui/text-link';
import type { SessionExplanation } from '@/core/context/explain-session';
import { formatUsd } from '@/core/format/money';
import { captureHref } from '@/core/links';

/** Where a session's money went, each reason with its share as a bar. */
export function CostReasons({ cost: { cost_usd: total, reasons } }: { cost: SessionExplanation }): ReactNode {
  if (!total) return null;
  return (
    <Card title={`Why it cost ${formatUsd(total)}`}>
      <ul aria-label="Reasons for the cost" className="flex flex-col gap-2">
        {reasons.map(({ kind, cost_usd, text, capture }) => (
          <li key={kind} className="flex items-baseline gap-3">
            <span aria-hidden className="h-2 w-12 shrink-0 overflow-clip rounded-full bg-subtle sm:w-24">
              <span className="block h-full bg-current text-muted" style={{ width: `${(100 * cost_usd) / total}%` }} />
            </span>
            <span className="min-w-0 wrap-anywhere">
              {text} {capture && <TextLink href={`${captureHref(capture)}?tab=context`}>See a call</TextLink>}
            </span>
          </li>
        ))}
      </ul>
    </Card>
  );
}
