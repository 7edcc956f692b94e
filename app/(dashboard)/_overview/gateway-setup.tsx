import { headers } from 'next/headers';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { gatewayUrl } from '@/adapters/env';
import { CodeBlock, InlineCode } from '@/components/text/code-block';
import { Tabs } from '@/components/ui/tabs';
import { isLoopback } from '@/core/loopback';
import { clientSetups } from './client-setups';

/** A viewer on another machine reaches the gateway by the name under which they reached the dashboard. */
async function gatewayForViewer(): Promise<URL> {
  const gateway = new URL(gatewayUrl());
  const seenAs = URL.parse(`http://${(await headers()).get('host')}`)?.hostname;
  if (seenAs && isLoopback(gateway.hostname) && !isLoopback(seenAs)) gateway.hostname = seenAs;
  return gateway;
}

export async function GatewaySetup(): Promise<ReactNode> {
  const gateway = await gatewayForViewer();
  const keyed = !isLoopback(gateway.hostname);
  const tabs = clientSetups(gateway.href.replace(/\/$/, ''), keyed).map(({ value, label, where, lines }) => ({
    value,
    label,
    content: (
      <div className="flex flex-col gap-2">
        <p className="text-muted">{where}</p>
        <CodeBlock code={lines.join('\n')} />
      </div>
    ),
  }));
  return (
    <div className="-mt-2 flex flex-col gap-2">
      <Tabs label="Client" tabs={tabs} />
      {keyed && (
        <p className="text-muted">
          Set <InlineCode>SKILLGAUGE_KEY</InlineCode> to an ingest key from{' '}
          <Link href="/settings/keys" className="link">
            Settings
          </Link>
          .
        </p>
      )}
    </div>
  );
}
