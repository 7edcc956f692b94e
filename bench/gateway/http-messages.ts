import type { Socket } from 'node:net';

const HEAD_END = '\r\n\r\n';
const LAST_CHUNK = '0\r\n\r\n';

/**
 * Calls back with the head of each whole message. It reads just enough HTTP to find a message's end, since the mock
 * and the load generator share two cores with what they measure.
 */
export function onMessages(socket: Socket, handle: (head: string) => void): void {
  let head = '';
  let missing: number | 'chunks' | undefined;
  let tail = '';
  socket.setNoDelay().on('data', (data: Buffer) => {
    let body = data;
    if (missing === undefined) {
      const end = data.indexOf(HEAD_END);
      if (end === -1) throw new Error('A head did not arrive in one piece.');
      head = data.toString('latin1', 0, end);
      body = data.subarray(end + HEAD_END.length);
      const length = /\ncontent-length: (\d+)/i.exec(head)?.[1];
      missing = length === undefined ? 'chunks' : Number(length);
    }
    if (missing === 'chunks')
      tail = (tail + body.subarray(-LAST_CHUNK.length).toString('latin1')).slice(-LAST_CHUNK.length);
    else missing -= body.length;
    if (missing !== 0 && tail !== LAST_CHUNK) return;
    [missing, tail] = [undefined, ''];
    handle(head);
  });
}
