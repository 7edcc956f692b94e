import type { ReactNode } from 'react';
import { AlertList } from '@/app/(dashboard)/alerts/alert-list';
import { ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import type { Actor } from '@/core/access/actor';
import { listAlerts } from '@/services/alerts/list-alerts';

/** Regressions and proposals have sections of their own. */
export async function SpendAlerts({ actor }: { actor: Actor }): Promise<ReactNode> {
  const alerts = (await listAlerts(actor, {})).items.filter(({ kind }) => kind === 'budget' || kind === 'bloat');
  if (alerts.length === 0) return null;
  const all = (
    <ButtonLink size="sm" href="/alerts">
      All alerts
    </ButtonLink>
  );
  return (
    <Card title="Spending alerts" actions={all} flush>
      <AlertList actor={actor} alerts={alerts.slice(0, 3)} />
    </Card>
  );
}
