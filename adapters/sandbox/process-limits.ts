// Runs inside the sandbox, whose /proc lists the trial's processes and no others. An ordinary user has no control
// group with which the kernel could hold these limits, and a limit on address space stops Node and Java from starting.
import { readdirSync, readFileSync } from 'node:fs';
import { sum } from '@/core/arithmetic';
import { LIMITS } from '@/core/limits';

export interface Excess {
  /** The limit, in words. */
  limit: string;
  /** The process to end. Without one, all are ended. */
  pid?: number;
}

function bytesOf(pid: number, file: string, fields: RegExp): number {
  try {
    const text = readFileSync(`/proc/${pid}/${file}`, 'latin1');
    return sum([...text.matchAll(fields)].map(([, kilobytes]) => Number(kilobytes) * 1024));
  } catch {
    // It has ended since it was listed.
    return 0;
  }
}

/** The limit that the trial's processes are over, if any. */
export function findExcess(memoryBytes: number): Excess | null {
  const pids = readdirSync('/proc')
    .map(Number)
    .filter((pid) => pid > process.pid);
  if (pids.length > LIMITS.trialProcesses) return { limit: `the trial ran over ${LIMITS.trialProcesses} processes` };
  const resident = pids.map((pid) => bytesOf(pid, 'status', /^Rss(?:Anon|Shmem):\s+(\d+)/gm));
  if (sum(resident) <= memoryBytes) return null;
  // Forked processes share pages, which only this slower count divides among them.
  const shares = pids.map((pid) => bytesOf(pid, 'smaps_rollup', /^Pss_(?:Anon|Shmem):\s+(\d+)/gm));
  if (sum(shares) <= memoryBytes) return null;
  const limit = `the trial used over its ${memoryBytes / 2 ** 20} MB of memory (max_memory_mb)`;
  return { limit, pid: pids[shares.indexOf(Math.max(...shares))] };
}
