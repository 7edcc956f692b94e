import { readFileSync } from 'node:fs';
import { processTree } from '@/testing/processes';
import { seconds } from './results';

function cpuSeconds(roots: number[]): number {
  return processTree(...roots).reduce((sum, process) => sum + process.cpuSeconds, 0);
}

/**
 * Wall and CPU seconds of `work`, over the process trees under `roots`. Add `postgresPid(home)` for the database, and
 * `process.pid` for commands that start and end within `work`.
 */
export async function measure(roots: number[], work: () => Promise<unknown>): Promise<{ wall: number; cpu: number }> {
  const before = cpuSeconds(roots);
  const wall = await seconds(work);
  return { wall, cpu: cpuSeconds(roots) - before };
}

/** The most memory that a running process has held so far. */
export function peakMemoryBytes(pid: number): number {
  return Number(readFileSync(`/proc/${pid}/status`, 'utf8').match(/VmHWM:\s+(\d+)/)?.[1]) * 1024;
}
