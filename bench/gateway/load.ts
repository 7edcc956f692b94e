import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { onMessages } from './http-messages';
import { prose } from './prose';

export interface Target {
  port: number;
  /** Whole header lines. */
  headers?: string;
}

export interface Load {
  calls: number;
  connections: number;
  requestBytes: number;
  reply?: 'stream' | 'endless';
}

let sent = 0;

/** A word that only the latest request holds. */
export function latestMarker(): string {
  return `marker${sent}x`;
}

export function nextRequest(
  { port, headers = '' }: Target,
  { requestBytes, reply }: Omit<Load, 'calls' | 'connections'>,
): string {
  sent += 1;
  const messages = [
    `{"role":"system","content":"${prose(requestBytes / 2)}"}`,
    `{"role":"user","content":"${latestMarker()} ${prose(requestBytes / 2)}"}`,
  ];
  const body = `{"model":"gpt-5-mini","stream":${reply !== undefined},"messages":[${messages}]}`;
  const head = `host: 127.0.0.1:${port}\r\nauthorization: Bearer dummy\r\nx-reply: ${reply}\r\n${headers}`;
  return `POST /v1/chat/completions HTTP/1.1\r\n${head}content-type: application/json\r\ncontent-length: ${body.length}\r\n\r\n${body}`;
}

export async function connectTo({ port }: Target): Promise<Socket> {
  const socket = connect(port, '127.0.0.1');
  await once(socket, 'connect');
  return socket;
}

/** Sends distinct requests, each as soon as its connection has the last reply. Gives every call's milliseconds. */
export async function sendLoad(target: Target, load: Load): Promise<number[]> {
  const times: number[] = [];
  let left = load.calls;

  async function keepBusy(): Promise<void> {
    const socket = await connectTo(target);
    await new Promise<void>((resolve, reject) => {
      let start = 0;
      const send = (): void => {
        if (left-- <= 0) {
          resolve();
          return;
        }
        const request = nextRequest(target, load);
        start = performance.now();
        socket.write(request, 'latin1');
      };
      socket.on('error', reject).on('end', () => reject(new Error('The connection was closed.')));
      onMessages(socket, (head) => {
        if (!head.startsWith('HTTP/1.1 200')) return reject(new Error(head));
        times.push(performance.now() - start);
        send();
      });
      send();
    }).finally(() => socket.destroy());
  }

  await Promise.all(Array.from({ length: load.connections }, keepBusy));
  return times;
}
