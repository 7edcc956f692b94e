import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';

export type Answer = (request: IncomingMessage, response: ServerResponse) => unknown;

export interface Upstream {
  url: string;
  /** How the next requests are answered. */
  answer: Answer;
  requests: IncomingMessage[];
  close(): Promise<void>;
}

export const CHAT_REQUEST = JSON.stringify({ model: 'gpt-5-mini', messages: [{ role: 'user', content: 'Hello' }] });

export function chatReply(content = 'Hi'): string {
  const choices = [{ index: 0, message: { role: 'assistant', content }, finish_reason: 'stop' }];
  const usage = { prompt_tokens: 100, completion_tokens: 10 };
  return JSON.stringify({ object: 'chat.completion', choices, model: 'gpt-5-mini', usage });
}

export function event(data: { type?: string; [key: string]: unknown }): string {
  return `${data.type ? `event: ${data.type}\n` : ''}data: ${JSON.stringify(data)}\n\n`;
}

export function chatEvent(delta: object, rest: object = {}): string {
  return event({ object: 'chat.completion.chunk', model: 'gpt-5-mini', choices: [{ index: 0, delta, ...rest }] });
}

export const CHAT_STREAM_END = `${event({ choices: [], usage: { prompt_tokens: 100, completion_tokens: 10 } })}data: [DONE]\n\n`;
export const EVENT_STREAM = { 'content-type': 'text/event-stream' };

/** Reads the request to its end, then sends this. */
export function replying(body: string | Buffer, headers: Record<string, string> = {}, status = 200): Answer {
  return async (request, response) => {
    await buffer(request);
    response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(body);
  };
}

/** A provider on loopback that answers as the test tells it to. */
export async function startUpstream(): Promise<Upstream> {
  const server = createServer((request, response) => {
    upstream.requests.push(request);
    Promise.resolve(upstream.answer(request, response)).catch(() => response.destroy());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const upstream: Upstream = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    answer: replying(chatReply()),
    requests: [],
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
  return upstream;
}
