import { setTimeout as delay } from 'node:timers/promises';
import { formatBytes } from '@/core/format/number';
import type { Member } from './fleet';
import type { Verdict } from './totals';

const EVERY_MS = 3000;
/** Any shorter, and a process is still loading code and sizing its heap. */
const SHORTEST_MS = 200_000;
const MOST_GROWTH = 0.1;

async function residentBytes({ statusUrl }: Member): Promise<number[]> {
  const text = await fetch(`${statusUrl}/metrics`).then(
    (response) => response.text(),
    () => '',
  );
  return /^process_resident_memory_bytes\S* (\d+)/m.exec(text)?.slice(1).map(Number) ?? [];
}

function median(samples: number[]): number {
  return samples.toSorted((a, b) => a - b)[samples.length >> 1] ?? Number.NaN;
}

/** Watches a process that is never killed. The first half of its life is its warm-up. */
export async function watchMemory(member: Member, over: AbortSignal): Promise<Verdict> {
  const start = Date.now();
  const samples: number[] = [];
  for (; !over.aborted; await delay(EVERY_MS)) samples.push(...(await residentBytes(member)));
  const quarters = [0, 1, 2, 3].map((at) =>
    median(samples.slice((samples.length * at) / 4, (samples.length * (at + 1)) / 4)),
  );
  const [, , third = 0, last = 0] = quarters;
  const text = `Memory of ${member.name}, by quarter: ${quarters.map(formatBytes).join(', ')}`;
  if (Date.now() - start < SHORTEST_MS) return { passed: null, text: `${text} (too short to tell)` };
  return { passed: last <= third * (1 + MOST_GROWTH), text };
}
