import postgres from 'postgres';
import { systemCode } from '@/core/errors';
import { type Cluster, connectionUrl } from './cluster';

/** `busy` is a server that is starting, recovering, stopping or not answering. */
export type ServerState = 'ready' | 'busy' | 'absent';

const BUSY_CODES = ['57P03', '53300', 'CONNECT_TIMEOUT', 'QUERY_TIMEOUT'];

/** Asks the server itself, since a process id or a port in an old lock file may belong to anything by now. */
export async function probe(cluster: Cluster, port: number): Promise<ServerState> {
  const sql = postgres(connectionUrl(cluster, port), { max: 1, connect_timeout: 5, fetch_types: false });
  try {
    const [row] = await sql`show cluster_name`;
    return row?.cluster_name === cluster.id ? 'ready' : 'absent';
  } catch (error) {
    return BUSY_CODES.includes(systemCode(error)) ? 'busy' : 'absent';
  } finally {
    await sql.end({ timeout: 0 });
  }
}
