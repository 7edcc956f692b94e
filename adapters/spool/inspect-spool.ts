import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { secondsSince } from '@/core/system/gateway-report';
import { type LossCount, readLossCounts } from './loss-counts';
import { countCalls, writtenAt } from './segment-files';

export interface SpoolOnDisk {
  waiting: number;
  oldest_seconds: number;
  lossCounts: LossCount[];
}

async function namesIn(folder: string): Promise<string[]> {
  return readdir(folder).catch(() => []);
}

/** Counts the waiting and the lost calls under one spool root, whether or not their gateways are running. */
export async function inspectSpool(root: string): Promise<SpoolOnDisk> {
  let [waiting, oldest] = [0, Date.now()];
  const owners = await namesIn(root);
  for (const owner of owners) {
    for (const name of await namesIn(join(root, owner))) {
      const calls = await countCalls(join(root, owner, name));
      if (!calls) continue;
      waiting += calls;
      oldest = Math.min(oldest, writtenAt(name));
    }
  }
  return {
    waiting,
    oldest_seconds: secondsSince(oldest),
    lossCounts: owners.length > 0 ? await readLossCounts(root) : [],
  };
}
