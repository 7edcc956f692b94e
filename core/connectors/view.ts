import type { ServerTools } from './audit/audit';
import type { Connector, Load } from './connector';
import { HIDDEN } from './hide-secrets';
import { liftSecrets } from './lift-secrets';
import { resolveConnector } from './resolve-connector';

/** A connector as people may see it: with variables' names, and no value. */
export interface ConnectorView {
  name: string;
  load: Load;
  /** Its command line or address. */
  target: string;
  /** The variables that it cannot do without. */
  needs: string[];
}

export function viewOf(name: string, connector: Connector): ConnectorView {
  const { command, args = [], url } = liftSecrets(name, connector, () => HIDDEN);
  const target = url ?? [command, ...args].join(' ');
  return { name, load: connector.load ?? 'eager', target, needs: resolveConnector(connector, {}).missing };
}

export interface CheckedConnector extends ConnectorView {
  listing: ServerTools | null;
  /** Why its last check failed or, before the first, what it lacks. */
  problem: string | null;
  checked_at: string | null;
  logged_in: boolean;
}
