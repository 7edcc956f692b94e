import { randomBytes } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import { messageOf } from '@/core/errors';
import { asObject, type JsonObject } from '@/core/json';
import { listenOnLoopback, type RunningServer, sendJson } from '@/demo/loopback';
import { type AssistantMessage, type Completion, complete, refuse } from './complete';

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

/** The server-sent events that carry a completion piece by piece. */
function eventsOf(completion: Completion, withUsage: boolean): string[] {
  const { choices, usage, ...envelope } = completion;
  const [{ message, finish_reason }] = choices;
  const chunks = [
    ...deltasOf(message).map((delta) => ({ choices: [{ index: 0, delta, finish_reason: null }] })),
    { choices: [{ index: 0, delta: {}, finish_reason }] },
    ...(withUsage ? [{ choices: [], usage }] : []),
  ];
  const payloads = chunks.map((chunk) => JSON.stringify({ ...envelope, object: 'chat.completion.chunk', ...chunk }));
  return [...payloads, '[DONE]'].map((payload) => `data: ${payload}\n\n`);
}

function deltasOf({ role, content, tool_calls = [] }: AssistantMessage): JsonObject[] {
  return [
    { role },
    ...piecesOf(content ?? '').map((piece) => ({ content: piece })),
    ...tool_calls.flatMap((call, index) => [
      { tool_calls: [{ index, ...call, function: { name: call.function.name, arguments: '' } }] },
      ...piecesOf(call.function.arguments).map((piece) => ({
        tool_calls: [{ index, function: { arguments: piece } }],
      })),
    ]),
  ];
}

function piecesOf(text: string): string[] {
  return text.match(/.{1,24}/gsu) ?? [];
}
