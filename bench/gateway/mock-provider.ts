// A provider that answers at once. The header `x-reply` asks for a stream of 100 chunks, or for one without end.
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { onMessages } from './http-messages';
import { prose } from './prose';

const MODEL = '"model":"gpt-5-mini"';
const USAGE = '"usage":{"prompt_tokens":1000,"completion_tokens":100,"total_tokens":1100}';
const STREAM_HEAD = 'HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\ntransfer-encoding: chunked\r\n\r\n';

let replies = 0;

function chunk(data: string): string {
  return `${(data.length + 8).toString(16)}\r\ndata: ${data}\n\n\r\n`;
}

function delta(id: string, content: string): string {
  return chunk(
    `{${id},"object":"chat.completion.chunk",${MODEL},"choices":[{"index":0,"delta":{"content":"${content}"}}]}`,
  );
}

function whole(id: string): string {
  const choice = `{"index":0,"message":{"role":"assistant","content":"${prose(400)}"},"finish_reason":"stop"}`;
  const body = `{${id},"object":"chat.completion",${MODEL},"choices":[${choice}],${USAGE}}`;
  return `HTTP/1.1 200 OK\r\ncontent-type: application/json\r\ncontent-length: ${body.length}\r\n\r\n${body}`;
}

function stream(id: string): string {
  const deltas = Array.from({ length: 98 }, () => delta(id, prose(4))).join('');
  return `${STREAM_HEAD}${deltas}${chunk(`{${id},${MODEL},"choices":[],${USAGE}}`)}${chunk('[DONE]')}0\r\n\r\n`;
}

function flood(socket: Socket, id: string): void {
  const piece = delta(id, prose(16_000));
  const pour = (): void => {
    while (socket.write(piece));
  };
  socket.on('drain', pour).write(STREAM_HEAD);
  pour();
}

const server = createServer((socket) => {
  socket.on('error', () => socket.destroy());
  onMessages(socket, (head) => {
    const id = `"id":"chatcmpl-${replies++}"`;
    if (head.includes('x-reply: endless')) flood(socket, id);
    else socket.write(head.includes('x-reply: stream') ? stream(id) : whole(id), 'latin1');
  });
});
server.listen(0, '127.0.0.1', () => console.log((server.address() as AddressInfo).port));
