import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { dataFolder, spoolLimitBytes } from '@/adapters/env';
import type { ServerAccess } from '@/adapters/server/call-server';
import { Spool } from '@/adapters/spool/spool';
import { formatBytes, plural } from '@/core/format/number';
import { Drain } from '@/services/gateway/drain';
import { DrainWorker } from './drain-worker';

const LAST_DRAIN_MS = 15_000;
const LOSS_REPORT_MS = 10_000;

export interface CaptureStatus {
  /** Calls in the spool. */
  waiting: number;
  /** Calls since the start that passed while the spool was full. */
  not_captured: number;
  /** Why captures are waiting; null while storing works. */
  problem: string | null;
}

export interface CapturePipeline {
  keep(frame: Buffer[] | Promise<Buffer[]>): void;
  status(): CaptureStatus;
  close(): Promise<void>;
}

/** A folder for each destination, so that what was meant for one server never goes to another. */
function spoolRoot(server: ServerAccess | undefined): string {
  if (!server) return join(dataFolder(), 'spool', 'database');
  const address = new URL(server.server).href.replace(/\/+$/, '');
  return join(dataFolder(), 'spool', `server-${createHash('sha256').update(address).digest('hex').slice(0, 16)}`);
}

/** The spool, and the drain that empties it. */
export async function openCapturePipeline(
  server: ServerAccess | undefined,
  report: (message: string) => void,
): Promise<CapturePipeline> {
  const maxBytes = spoolLimitBytes();
  const spool = new Spool({ root: spoolRoot(server), maxBytes, onSegment: () => drain.wake(), onProblem: report });
  const worker = new DrainWorker({ server }, report);
  const drain = new Drain(spool, (paths) => worker.deliver(paths), report);
  await spool.open();
  worker.start();

  let reportedLosses = 0;
  function reportLosses(): void {
    if (spool.dropped === reportedLosses) return;
    reportedLosses = spool.dropped;
    const limit = `SKILLGAUGE_SPOOL_MB allows ${formatBytes(maxBytes)}`;
    report(`The spool is full (${limit}): ${plural(reportedLosses, 'call')} passed without being captured.`);
  }
  const lossTimer = setInterval(reportLosses, LOSS_REPORT_MS).unref();

  function append(frame: Buffer[]): void {
    spool.append(frame);
    if (reportedLosses === 0) reportLosses();
  }
  const unready = new Set<Promise<unknown>>();

  return {
    keep(frame: Buffer[] | Promise<Buffer[]>): void {
      if (Array.isArray(frame)) {
        append(frame);
        return;
      }
      const appended: Promise<unknown> = frame.then(append).finally(() => unready.delete(appended));
      unready.add(appended);
    },
    status: () => ({ waiting: spool.waiting, not_captured: spool.dropped, problem: drain.problem }),
    async close(): Promise<void> {
      clearInterval(lossTimer);
      await Promise.all(unready);
      await spool.flush();
      await drain.finish(LAST_DRAIN_MS);
      await worker.close();
      await spool.close();
      reportLosses();
      if (spool.waiting > 0) report(`The spool keeps ${plural(spool.waiting, 'call')} for the next start to store.`);
    },
  };
}
