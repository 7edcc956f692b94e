import { cache, type ReactNode } from 'react';
import { loadBudgets } from '@/app/(dashboard)/costs/budgets-card';
import { type Costs, loadCosts } from '@/app/(dashboard)/costs/load-costs';
import { capturesBehindHref, costsHref, loadCostParams } from '@/app/(dashboard)/costs/params';
import { SpendChart } from '@/app/(dashboard)/costs/spend-chart';
import { Card } from '@/components/ui/card';
import { TextLink } from '@/components/ui/text-link';
import type { Actor } from '@/core/access/actor';
import type { BudgetStatus } from '@/core/costs/budget';
import { formatUsd } from '@/core/format/money';
import { formatCount, formatShare, plural } from '@/core/format/number';
import type { RangePreset } from '@/core/time/time-range';
import { getCosts } from '@/services/costs/get-costs';
import { rangeOf, type Scope, Tile } from './tile';

const costsIn: (actor: Actor, range: RangePreset, tz: string) => Promise<Costs> = cache(async (actor, range, tz) =>
  loadCosts(actor, loadCostParams({ stack: 'team', range }), tz),
);

const shareSpent = ({ spent_usd, monthly_usd }: BudgetStatus): number => spent_usd / monthly_usd;

/** Says so when the range hides most captures, as it does after an import of old logs. */
export async function OutsideRange({ actor, range, tz }: Scope): Promise<ReactNode> {
  if (range === 'all') return null;
  const [{ total }, all] = await Promise.all([costsIn(actor, range, tz), getCosts(actor, {})]);
  const outside = all.total.captures - total.captures;
  if (outside <= total.captures) return null;
  return (
    <>
      This range leaves out {plural(outside, 'capture')}. <TextLink href="/?range=all">Show all time</TextLink>
    </>
  );
}

export async function FailingTile({ actor, range, tz }: Scope): Promise<ReactNode> {
  const { failing, total } = await costsIn(actor, range, tz);
  const share = failing.captures > 0 ? formatShare(failing.captures / total.captures) : 'None';
  return (
    <Tile
      label="Failing captures"
      href={capturesBehindHref(rangeOf({ range, tz }), { failing: failing.captures > 0 || null })}
      hint={`${share} of ${plural(total.captures, 'capture')}`}
    >
      {formatCount(failing.captures)}
    </Tile>
  );
}

/** A budget that has reached an alert's threshold matters more than anything else about the total. */
export async function SpendTile({ actor, range, tz }: Scope): Promise<ReactNode> {
  const [{ total }, budgets] = await Promise.all([costsIn(actor, range, tz), loadBudgets(actor)]);
  const [tightest] = budgets.items.filter(({ reached }) => reached).sort((a, b) => shareSpent(b) - shareSpent(a));
  const priced = total.unpriced > 0 ? `Leaves out ${formatCount(total.unpriced)} unpriced` : 'Nothing is unpriced';
  return (
    <Tile
      label="Cost"
      href={costsHref(rangeOf({ range, tz }))}
      urgency={tightest && (shareSpent(tightest) >= 1 ? 'bad' : 'warn')}
      hint={tightest ? `${tightest.team}: ${formatShare(shareSpent(tightest))} of budget` : priced}
    >
      {formatUsd(total.cost_usd)}
    </Tile>
  );
}

export async function Spend({ actor, range, tz }: Scope): Promise<ReactNode> {
  const { params, chart, total } = await costsIn(actor, range, tz);
  return (
    <Card
      title={`Cost per ${chart.period} by team`}
      description={total.unpriced > 0 && `Leaves out ${plural(total.unpriced, 'unpriced capture')}.`}
      more={{ href: costsHref(rangeOf({ range, tz })), label: 'All costs' }}
    >
      <SpendChart chart={chart} stack={params.stack} measure={params.measure} height={200} />
    </Card>
  );
}
