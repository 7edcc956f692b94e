// Reads /proc, so Linux only.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const TICKS_PER_SECOND = 100;

export interface ProcessInfo {
  pid: number;
  parent: number;
  /** Its own, and that of the children that it has waited for. */
  cpuSeconds: number;
}

/** Null for a process that has ended, whether or not its parent has noticed. */
export function processInfo(pid: number): ProcessInfo | null {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
    const [state, parent, ...rest] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    const ticks = rest.slice(9, 13).reduce((sum, field) => sum + Number(field), 0);
    return state === 'Z' ? null : { pid, parent: Number(parent), cpuSeconds: ticks / TICKS_PER_SECOND };
  } catch {
    return null;
  }
}

/** These processes and all below them, each once. */
export function processTree(...roots: number[]): ProcessInfo[] {
  const all = readdirSync('/proc').flatMap((name) => (/^\d+$/.test(name) && processInfo(Number(name))) || []);
  const wanted = new Set(roots);
  for (const pid of wanted) for (const other of all) if (other.parent === pid) wanted.add(other.pid);
  return all.filter(({ pid }) => wanted.has(pid));
}

/** The embedded Postgres of a data folder. It is detached, so it is not in the tree of the command that started it. */
export function postgresPid(home: string): number {
  return Number.parseInt(readFileSync(join(home, 'postgres', 'server', 'data', 'postmaster.pid'), 'utf8'), 10);
}
