import { Plug } from 'lucide-react';
import type { ReactNode } from 'react';
import { gatewayUrl, listeningHost } from '@/adapters/env';
import { viewerOrigin } from '@/app/_server/viewer-origin';
import { PersonalKeyDialog } from '@/app/(dashboard)/settings/account/personal-keys';
import { NewKeyDialog } from '@/app/(dashboard)/settings/keys/new-key-dialog';
import { CodeBlock, InlineCode } from '@/components/text/code-block';
import { Button } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { Notice } from '@/components/ui/notice';
import { Tabs } from '@/components/ui/tabs';
import type { Actor } from '@/core/access/actor';
import { may, teamsWith } from '@/services/authorize';
import { administeredTeams, teamsAllowing } from '@/services/teams/administered-teams';
import { type Connection, clientSetups, connectionFor } from './connection';

/** Null for someone who may add captures to no team. */
export async function viewerConnection(actor: Actor): Promise<Connection | null> {
  const team = may(actor, 'ingest', actor.team) ? actor.team : teamsWith(actor, 'ingest')[0];
  if (team === undefined) return null;
  const dashboard = await viewerOrigin();
  return connectionFor({ dashboard, gateway: gatewayUrl(), listensOn: listeningHost() }, { team, admin: actor.admin });
}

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

export async function KeyNeeded({ actor, connection }: { actor: Actor; connection: Connection }): Promise<ReactNode> {
  const teams = await administeredTeams(actor);
  const dialogs = (
    <>
      <PersonalKeyDialog teams={await teamsAllowing(actor, 'ingest')} server={await viewerOrigin()} />
      {teams.length > 0 && <NewKeyDialog teams={teams} defaultRole="ingest" />}
    </>
  );
  return (
    <Notice tone="accent" action={dialogs}>
      {connection.label === 'key' ? 'The lines to copy below' : 'The skillgauge commands below'} need a key of your
      team: <InlineCode>export SKILLGAUGE_KEY=sgk_…</InlineCode>
      <span className="block">
        A personal key comes with one command that keeps all your agents’ logs flowing here.
      </span>
    </Notice>
  );
}

export function ConnectDialog({ actor, connection }: { actor: Actor; connection: Connection }): ReactNode {
  return (
    <Dialog
      title="Connect an agent"
      description="Point it at the gateway, and every call is captured."
      trigger={<Button icon={<Plug />}>Connect an agent</Button>}
    >
      {(connection.label === 'key' || connection.ownGateway) && <KeyNeeded actor={actor} connection={connection} />}
      <GatewaySetup connection={connection} />
    </Dialog>
  );
}
