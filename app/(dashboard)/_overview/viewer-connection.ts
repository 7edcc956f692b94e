import { headers } from 'next/headers';
import { gatewayUrl, listeningHost, publicUrl } from '@/adapters/env';
import type { Actor } from '@/core/access/actor';
import { may, teamsWith } from '@/services/authorize';
import { type Connection, connectionFor } from './connection';

/** Null for someone who may add captures to no team. */
export async function viewerConnection(actor: Actor): Promise<Connection | null> {
  const team = may(actor, 'ingest', actor.team) ? actor.team : teamsWith(actor, 'ingest')[0];
  if (team === undefined) return null;
  const dashboard = publicUrl() ?? `http://${(await headers()).get('host')}`;
  return connectionFor({ dashboard, gateway: gatewayUrl(), listensOn: listeningHost() }, { team, admin: actor.admin });
}
