import pLimit from 'p-limit';
import { workspaceRoot } from '@/adapters/env';
import { loadSettings } from '@/adapters/files/workspace';
import { dial, loginStatus, obstacleTo } from '@/adapters/mcp/check-connector';
import type { Actor } from '@/core/access/actor';
import { type ConnectorView, viewOf } from '@/core/connectors/view';
import { authorizeAdmin } from '@/services/authorize';

export const DIALLED_AT_ONCE = 4;
const TIMEOUT_MS = 20_000;

export interface ListedConnector extends ConnectorView {
  ready: boolean;
  /** Why it is not ready. */
  reason: string | null;
  /** Null unless it was dialled and answered. */
  tools: number | null;
  logged_in: boolean;
}

/** Which connectors this process can reach. Without `dialling`, which have all that they need. */
export async function listConnectors(actor: Actor, dialling: boolean): Promise<ListedConnector[]> {
  authorizeAdmin(actor, 'dial connectors');
  const folder = workspaceRoot();
  return pLimit(DIALLED_AT_ONCE).map(Object.entries(loadSettings().connectors), async ([name, connector]) => {
    const { tools, problem } = dialling
      ? await dial(name, connector, folder, TIMEOUT_MS)
      : { tools: null, problem: obstacleTo(connector, folder) ?? loginStatus(name, connector).problem };
    const logged_in = loginStatus(name, connector).logged_in_at !== null;
    return {
      ...viewOf(name, connector),
      ready: problem === null,
      reason: problem,
      tools: tools?.length ?? null,
      logged_in,
    };
  });
}
