import { cache, type ReactNode } from 'react';
import { FindingHead } from '@/app/(dashboard)/context/finding-list';
import { resolveRange } from '@/components/filters/range-params';
import { ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Stat } from '@/components/ui/stat';
import { TextLink } from '@/components/ui/text-link';
import type { Actor } from '@/core/access/actor';
import { type FindingReport, possibleSaving } from '@/core/context/findings/finding';
import { formatUsd, usdColumn } from '@/core/format/money';
import { plural } from '@/core/format/number';
import type { RangePreset } from '@/core/format/time-range';
import { getFindings } from '@/services/context/get-findings';
import { rangeHref, rangeOf, type Scope, Tile } from './tile';

const LABEL = 'Possible saving';
const TITLE = 'Top savings';

const findingsIn: (actor: Actor, range: RangePreset, tz: string) => Promise<FindingReport> = cache((actor, range, tz) =>
  getFindings(actor, resolveRange(rangeOf({ range, tz }), tz)),
);

export function PendingSavingsTile(): ReactNode {
  return <Stat label={LABEL} value="…" hint="Reading the prompts" />;
}

export async function SavingsTile({ actor, range, tz }: Scope): Promise<ReactNode> {
  const { items } = await findingsIn(actor, range, tz);
  const hint = items.length > 0 ? `A month, from ${plural(items.length, 'finding')}` : 'No wasted context found';
  return (
    <Tile label={LABEL} href={rangeHref('/context', rangeOf({ range, tz }))} hint={hint}>
      {formatUsd(possibleSaving(items))}
    </Tile>
  );
}

export function PendingSavings(): ReactNode {
  return (
    <Card title={TITLE}>
      <div role="status" aria-label="Looking for wasted context" className="h-36 animate-pulse rounded-md bg-subtle" />
    </Card>
  );
}

export async function TopSavings({ actor, range, tz }: Scope): Promise<ReactNode> {
  const { items, sampled } = await findingsIn(actor, range, tz);
  if (items.length === 0) return null;
  const page = rangeHref('/context', rangeOf({ range, tz }));
  const all = (
    <ButtonLink size="sm" href={page}>
      All findings
    </ButtonLink>
  );
  const usd = usdColumn(items.map(({ cost_usd }) => cost_usd));
  return (
    <Card
      title={TITLE}
      description={`Estimated from ${sampled ? 'a sample of ' : ''}your traffic.`}
      actions={all}
      flush
    >
      <ol className="divide-y">
        {items.slice(0, 3).map((finding) => (
          <li key={finding.id} className="px-4 py-2.5">
            <FindingHead finding={finding} cost={usd(finding.cost_usd)} brief>
              <TextLink href={`${page}#${finding.id}`} className="hover:underline">
                {finding.name}
              </TextLink>
            </FindingHead>
          </li>
        ))}
      </ol>
    </Card>
  );
}
