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

export function writeLossCount(root: string, lossCount: LossCount): Promise<void> {
  return writeFile(pathOf(root, lossCount), '', { mode: 0o600 });
}

export function removeLossCount(root: string, lossCount: LossCount): Promise<void> {
  return rm(pathOf(root, lossCount), { force: true });
}

/** The counts not yet reported to the database or server, lowest first. A gateway that was killed may have left two. */
export async function readLossCounts(root: string): Promise<LossCount[]> {
  const lossCounts = ((await unlessMissing(readdir(root))) ?? []).flatMap((name) => {
    const [, id, count, at] = NAME.exec(name) ?? [];
    return id ? { id, count: Number(count), at: Number(at) } : [];
  });
  return lossCounts.sort((a, b) => a.count - b.count);
}

export async function moveLossCounts(from: string, to: string): Promise<void> {
  for (const lossCount of await readLossCounts(from))
    await unlessMissing(rename(pathOf(from, lossCount), pathOf(to, lossCount)));
}

export function reportOfLosses({ id, count, at }: LossCount): GatewayReport {
  return { id, not_captured: count, lost_seconds_ago: count > 0 ? secondsSince(at) : null };
}
