import type { IncomingHttpHeaders, IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import { RootSessions } from '@/core/clients/root-sessions';
import { isBilledCall, startsPaidWork } from '@/core/dialects/detect';
import { SkillgaugeError } from '@/core/errors';
import { isLocalUrl } from '@/core/loopback';
import type { GatewayKeys, KeyLabels } from '@/services/gateway/gateway-keys';
import type { CapturePipeline } from './capture-pipeline';
import { gatewayKeyOf, labelsOf } from './headers';
import { errorJson, refuse, refuseOverBudget, sendJson } from './own-replies';
import { Recording } from './recording';
import { Relay } from './relay';
import type { Routes } from './routes';

const roots = new RootSessions();

/** Spares nearly every call the parsing of a URL. */
let lastLocalHost = '';

/**
 * Without a key, only programs on this machine may call. A web page can reach loopback too: under its own name,
 * through DNS rebinding, or from another origin. Editors' and desktop apps' own schemes are not web pages.
 */
function refuseWebPages({ host, origin }: IncomingHttpHeaders): void {
  if (host !== undefined && host !== lastLocalHost) {
    if (!isLocalUrl(`http://${host}`)) {
      throw new SkillgaugeError('forbidden', `Call the gateway as 127.0.0.1, not ${host}, or send x-skillgauge-key.`);
    }
    lastLocalHost = host;
  }
  if (origin === 'null' || (origin?.startsWith('http') && !isLocalUrl(origin))) {
    throw new SkillgaugeError('forbidden', `The gateway does not serve web pages from ${origin}.`);
  }
}

interface CallContext {
  routes: Routes;
  keys: GatewayKeys;
  needsKey: boolean;
  captures: CapturePipeline;
  /** How many billed calls have come. */
  calls: number;
}

async function serve(
  context: CallContext,
  request: IncomingMessage,
  response: ServerResponse,
  ofKey?: KeyLabels,
): Promise<void> {
  const { url = '/', method = 'GET', headers } = request;
  if (url === '/') {
    const status = {
      service: 'skillgauge-gateway',
      providers: context.routes.providers,
      calls: context.calls,
      captures: context.captures.status(),
    };
    sendJson(response, 200, Buffer.from(JSON.stringify(status)));
    return;
  }
  const route = context.routes.find(url, headers);
  // Other offers to upgrade, such as Java's to h2c, are declined by answering as usual.
  if (headers.upgrade?.toLowerCase().includes('websocket')) {
    sendJson(response, 426, errorJson(url, route.api, 426, 'WebSockets are not relayed. Use HTTP streaming.'));
    return;
  }
  const labels = labelsOf(headers, ofKey);
  if (startsPaidWork(method, route.path)) {
    const stop = await context.captures.stops.stopFor(labels.team, response);
    if (request.socket.destroyed) return;
    if (stop) return refuseOverBudget(request, response, route, stop);
  }
  const isBilled = isBilledCall(method, route.path);
  if (isBilled) context.calls++;
  const recording = isBilled ? new Recording(request, route, roots.rooted(labels)) : undefined;
  new Relay(request, response, route, recording, context.captures.keep).start();
}

async function admit(context: CallContext, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const key = gatewayKeyOf(request.headers);
  if (key !== undefined) {
    const labels = await context.keys.labelsOf(key);
    if (!request.socket.destroyed) await serve(context, request, response, labels);
  } else if (context.needsKey) {
    const advice = 'Make one with `skillgauge keys create --team TEAM --role ingest`.';
    throw new SkillgaugeError('unauthenticated', `This gateway needs the x-skillgauge-key header. ${advice}`);
  } else {
    refuseWebPages(request.headers);
    await serve(context, request, response);
  }
}

export function callHandler(context: CallContext): RequestListener {
  return (request, response) => {
    admit(context, request, response).catch((error: unknown) => refuse(request.url ?? '/', response, error));
  };
}
