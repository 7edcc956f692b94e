import type { ReactNode } from 'react';
import { CodeBlock } from '@/components/text/code-block';
import { Tabs } from '@/components/ui/tabs';
import { clientSetups } from './client-setups';
import type { Connection } from './connection';

function Step({ where, lines }: { where: string; lines: string[] }): ReactNode {
  return (
    <div className="flex flex-col gap-2">
      <p className="text-muted">{where}</p>
      <CodeBlock code={lines.join('\n')} />
    </div>
  );
}

export function GatewaySetup({ connection }: { connection: Connection }): ReactNode {
  const tabs = clientSetups(connection).map(({ value, label, ...step }) => ({
    value,
    label,
    content: <Step {...step} />,
  }));
  return (
    <div className="-mt-2 flex flex-col gap-2">
      {connection.ownGateway && (
        <Step
          where="This server’s gateway takes calls from its own machine only. Start one on yours, which sends its captures here:"
          lines={[`skillgauge proxy --server ${connection.server}`]}
        />
      )}
      <Tabs label="Client" tabs={tabs} />
    </div>
  );
}
