import { randomBytes } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import { messageOf } from '@/core/errors';
import { asObject } from '@/core/json';
import { listenOnLoopback, type RunningServer, sendJson } from '@/demo/loopback';
import { complete, refuse } from './complete';
import { eventsOf } from './stream';

/** Its `url` ends in `/v1`, ready to be a provider's `base_url`. It asks for no key. */
export async function startSimulatedModel(port = 0): Promise<RunningServer> {
  const server = await listenOnLoopback(port, (request, response) => {
    serve(request, response).catch((error: unknown) => {
      sendJson(response, 400, refuse(400, 'invalid_request', messageOf(error)).body);
    });
  });
  return { ...server, url: `${server.url}/v1` };
}

async function serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
  if (request.method !== 'POST' || request.url !== '/v1/chat/completions') {
    sendJson(response, 404, refuse(404, 'unknown_url', 'Only POST /v1/chat/completions is served here.').body);
    return;
  }
  const sent = asObject(await json(request));
  const { status, body } = complete(sent, { id: randomBytes(12).toString('hex'), time: Date.now() });
  if (status !== 200 || sent.stream !== true) {
    sendJson(response, status, body);
    return;
  }
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  for (const event of eventsOf(body, asObject(sent.stream_options).include_usage === true)) response.write(event);
  response.end();
}
