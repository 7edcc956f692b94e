import { cache, type ReactNode } from 'react';
import { AuditRefresh, AuditTime } from '@/app/(dashboard)/context/audit-time';
import { FindingHead } from '@/app/(dashboard)/context/finding-list';
import { Card } from '@/components/ui/card';
import { Stat } from '@/components/ui/figures';
import { TextLink } from '@/components/ui/text-link';
import type { Actor } from '@/core/access/actor';
import { type FindingReport, possibleSaving, savingPeriod } from '@/core/context/findings/finding';
import { formatUsd, usdColumn } from '@/core/format/money';
import { plural } from '@/core/format/number';
import { getFindings } from '@/services/context/get-findings';
import { type Scope, Tile } from './tile';

const LABEL = 'Possible saving';
const TITLE = 'Top savings';

/** A monthly saving goes by the last 30 days of traffic, whatever range the rest of the Overview shows. */
const currentFindings: (actor: Actor, tz: string) => Promise<FindingReport> = cache(async (actor, tz) => {
  const report = await getFindings(actor, { tz }, { reader: 'page' });
  return { ...report, items: report.items.filter(({ cost_usd }) => cost_usd !== 0) };
});

export function PendingSavingsTile(): ReactNode {
  return <Stat label={LABEL} value="…" hint="Reading the prompts" />;
}

export async function SavingsTile({ actor, tz }: Scope): Promise<ReactNode> {
  const { items, unaudited, updating } = await currentFindings(actor, tz);
  if (unaudited.length > 0 || (updating && items.length === 0)) return <PendingSavingsTile />;
  const hint = items.length > 0 ? `A month, from ${plural(items.length, 'finding')}` : 'No waste found';
  return (
    <Tile label={LABEL} href="/context" hint={hint}>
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

export async function TopSavings({ actor, tz }: Scope): Promise<ReactNode> {
  const report = await currentFindings(actor, tz);
  return (
    <>
      <SavingsCard report={report} />
      <AuditRefresh report={report} />
    </>
  );
}

function SavingsCard({ report }: { report: FindingReport }): ReactNode {
  const { items, sampled, updating } = report;
  if (items.length === 0) return updating && <PendingSavings />;
  const page = '/context';
  const usd = usdColumn(items.map(({ cost_usd }) => cost_usd));
  return (
    <Card
      title={TITLE}
      description={
        <>
          Estimated from {sampled && 'a sample of '}the traffic in {savingPeriod(report)}. <AuditTime report={report} />
        </>
      }
      more={{ href: page, label: 'All findings' }}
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
