import { setTimeout as delay } from 'node:timers/promises';
import type { Row } from '@/bench/frame/results';
import { peakMemoryBytes } from '@/bench/frame/usage';
import { formatBytes } from '@/core/format/number';
import type { Contender } from './contenders';
import { connectTo, nextRequest } from './load';

const CLIENTS = 4;
const READ_BYTES = 10_000;
const READ_EVERY_MS = 100;
const FILL_SECONDS = 2;
const FLAT = 1.05;

/** The provider sends as fast as it is allowed to, for ever, and each client reads 100 KB a second. */
export async function slowClientRow(gateway: Contender, seconds: number): Promise<Row> {
  const sockets = await Promise.all(Array.from({ length: CLIENTS }, () => connectTo(gateway)));
  for (const socket of sockets) socket.write(nextRequest(gateway, { requestBytes: 4096, reply: 'endless' }));
  const reading = setInterval(() => sockets.map((socket) => socket.read(READ_BYTES)), READ_EVERY_MS);
  const peakAfter = (wait: number): Promise<number> =>
    delay(wait * 1000).then(() => peakMemoryBytes(gateway.pids[0] as number));
  const early = await peakAfter(FILL_SECONDS);
  const late = await peakAfter(seconds);
  clearInterval(reading);
  for (const socket of sockets) socket.destroy();
  return {
    work: `Gateway memory, ${CLIENTS} slow clients of endless streams`,
    ours: `${formatBytes(early)}, then ${formatBytes(late)} after ${seconds} s more`,
    ratio: `${(late / early).toFixed(2)}×`,
    target: `flat (${FLAT}×)`,
    met: late / early <= FLAT,
  };
}
