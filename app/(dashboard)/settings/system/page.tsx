import { type ReactNode, Suspense } from 'react';
import { orNotFound } from '@/app/_server/outcomes';
import { requireActor } from '@/app/_server/require-actor';
import { Card } from '@/components/ui/card';
import { getSystem } from '@/services/system/get-system';
import { SetUpChecks } from './set-up-checks';
import { SystemFigures } from './system-figures';
import { TroubledGateways } from './troubled-gateways';

export default async function SystemPage(): Promise<ReactNode> {
  const actor = await requireActor();
  const system = await orNotFound(getSystem(actor));
  return (
    <>
      <SystemFigures system={system} />
      {system.gateways.length > 0 && <TroubledGateways gateways={system.gateways} />}
      <Card title="Set-up" description="What skillgauge doctor finds, on the machine that serves this page." flush>
        <Suspense fallback={<p className="px-4 py-3 text-muted">Checking…</p>}>
          <SetUpChecks actor={actor} />
        </Suspense>
      </Card>
    </>
  );
}
