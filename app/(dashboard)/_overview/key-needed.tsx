import type { ReactNode } from 'react';
import { NewKeyDialog } from '@/app/(dashboard)/settings/keys/new-key-dialog';
import { InlineCode } from '@/components/text/code-block';
import { Notice } from '@/components/ui/notice';
import type { Actor } from '@/core/access/actor';
import { administeredTeams } from '@/services/teams/administered-teams';
import type { Connection } from './connection';

export async function KeyNeeded({ actor, connection }: { actor: Actor; connection: Connection }): Promise<ReactNode> {
  const teams = await administeredTeams(actor);
  return (
    <Notice tone="accent" action={teams.length > 0 && <NewKeyDialog teams={teams} defaultRole="ingest" />}>
      {connection.label === 'key' ? 'The lines to copy below' : 'The skillgauge commands below'} need a key of your
      team: <InlineCode>export SKILLGAUGE_KEY=sgk_…</InlineCode>
      {teams.length === 0 && ' Ask an admin of your team for an ingest key.'}
    </Notice>
  );
}
