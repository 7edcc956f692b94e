import { readdir, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type GatewayReport, secondsSince } from '@/core/system/gateway-report';
import { unlessMissing } from './segment-files';

/**
 * How many calls one gateway could not capture. It is saved in the name of an empty file, which fits on a full disk.
 */
export interface LossCount {
  id: string;
  count: number;
  /** When the last call was lost, in milliseconds since 1970. */
  at: number;
}

const NAME = /^([\w-]+)\.(\d+)\.(\d+)\.lost$/;

function pathOf(root: string, { id, count, at }: LossCount): string {
  return join(root, `${id}.${count}.${at}.lost`);
}

export function writeTally(root: string, tally: LossCount): Promise<void> {
  return writeFile(pathOf(root, tally), '', { mode: 0o600 });
}

export function removeTally(root: string, tally: LossCount): Promise<void> {
  return rm(pathOf(root, tally), { force: true });
}

/** The counts not yet reported to the database or server, lowest first. A gateway that was killed may have left two. */
export async function readTallies(root: string): Promise<LossCount[]> {
  const tallies = ((await unlessMissing(readdir(root))) ?? []).flatMap((name) => {
    const [, id, count, at] = NAME.exec(name) ?? [];
    return id ? { id, count: Number(count), at: Number(at) } : [];
  });
  return tallies.sort((a, b) => a.count - b.count);
}

export async function moveTallies(from: string, to: string): Promise<void> {
  for (const tally of await readTallies(from)) await unlessMissing(rename(pathOf(from, tally), pathOf(to, tally)));
}

export function reportOfTally({ id, count, at }: LossCount): GatewayReport {
  return { id, not_captured: count, lost_seconds_ago: count > 0 ? secondsSince(at) : null };
}
