import { gatewayPorts } from '@/adapters/files/gateway-ports';
import { outboundFetch } from '@/adapters/outbound';
import { note } from '@/cli/output';
import { serverAccess } from '@/cli/server-access';
import { localUrl } from '@/cli/serving/listen';
import { SkillgaugeError } from '@/core/errors';
import { asNumber, asObject, asText, type JsonObject } from '@/core/json';
import { DEFAULT_HOST } from '@/core/ports';
import { webUrl } from '@/core/tools/request-policy';

const PATIENCE_MS = 5000;

export interface GatewayChoice {
  gateway?: string;
  server?: string;
}

export interface FoundGateway {
  url: string;
  /** Only one that was started for this launch is ours to close. */
  close?(): Promise<void>;
}

function statusAt(url: string, headers: Record<string, string>): Promise<JsonObject> {
  return outboundFetch(url, { headers, redirect: 'error', signal: AbortSignal.timeout(PATIENCE_MS) })
    .then((response) => response.json())
    .then(asObject, () => asObject(null));
}

/** How many model calls the gateway has taken since it started; null if it does not say. */
export async function billedCalls(url: string, headers: Record<string, string>): Promise<number | null> {
  return asNumber((await statusAt(url, headers)).calls);
}

/** Null if a gateway there takes calls with these headers. */
async function problemAt(url: string, headers: Record<string, string>): Promise<string | null> {
  const body = await statusAt(url, headers);
  if (body.service === 'skillgauge-gateway') return null;
  return asText(asObject(body.error).message) ?? 'No gateway answers there. Start one with `skillgauge serve`.';
}

/** The gateway that was asked for, else one that runs on this data folder if it `mayShare` that, else a new one. */
export async function findGateway(
  { gateway, server }: GatewayChoice,
  headers: Record<string, string>,
  mayShare: boolean,
): Promise<FoundGateway> {
  if (gateway !== undefined) {
    const problem = webUrl(gateway) ? await problemAt(gateway, headers) : 'Give a URL such as http://127.0.0.1:4701.';
    if (problem !== null) throw new SkillgaugeError('unavailable', `--gateway ${gateway}: ${problem}`);
    return { url: gateway.replace(/\/+$/, '') };
  }
  const access = server === undefined ? undefined : serverAccess(server);
  for (const port of access || !mayShare ? [] : gatewayPorts('shared')) {
    const url = localUrl(DEFAULT_HOST, port);
    if ((await problemAt(url, headers)) === null) return { url };
  }
  const { startGateway } = await import('@/gateway/start-gateway');
  // It ends with this client, so no other launch may come to rely on it.
  const own = await startGateway({ host: DEFAULT_HOST, port: 0, server: access, report: note, shared: false });
  return { url: localUrl(DEFAULT_HOST, own.port), close: own.close };
}
