import { setTimeout as delay } from 'node:timers/promises';
import { spoolLimitBytes } from '@/adapters/env';
import { measure } from '@/adapters/metrics/measure';
import type { ServerAccess } from '@/adapters/server/call-server';
import { Spool } from '@/adapters/spool/spool';
import { otherSpoolRoots, readBudgets, spoolRoot } from '@/adapters/spool/spool-root';
import { plural } from '@/core/format/number';
import { type SpoolState, STUCK_SECONDS } from '@/core/system/gateway-report';
import { type Delivery, Drain } from '@/services/gateway/drain';
import { BudgetStops } from './budget-stops';
import { DrainWorker } from './drain-worker';
import { reportTroubles } from './trouble-reports';

const LAST_DRAIN_MS = 15_000;
const LAST_REPORT_MS = 2000;

export interface CaptureStatus {
  state: SpoolState;
  /** Calls in the spool. */
  waiting: number;
  bytes: number;
  oldest_seconds: number;
  /** Calls since the start that passed and will never be stored. */
  not_captured: number;
  /** Why captures are waiting or being lost; null while storing works. */
  problem: string | null;
}

export interface CapturePipeline {
  /** Calls `onKept` once the frame is in the spool, or has been turned away. */
  keep(frame: Buffer[] | Promise<Buffer[]>, onKept?: () => void): void;
  status(): CaptureStatus;
  /** Follows from what has been stored, by this gateway and all others. */
  stops: BudgetStops;
  close(): Promise<void>;
}

/** The spool, and the drain that empties it. */
export async function openCapturePipeline(
  server: ServerAccess | undefined,
  report: (message: string) => void,
): Promise<CapturePipeline> {
  const spool = new Spool({
    root: spoolRoot(server),
    inheritedRoots: server && (async () => (await otherSpoolRoots(server)).inherited),
    maxBytes: spoolLimitBytes(),
    onSegment: () => drain.wake(),
    onProblem: report,
  });
  const worker = new DrainWorker({ server }, report);
  const drain = new Drain(
    spool,
    (paths) => worker.deliver({ paths }).then(counted),
    (mask) => worker.deliver({ mask }),
    report,
  );
  await spool.open();
  worker.start();
  const troubles = reportTroubles(spool, status, (reports) => worker.deliver({ reports }));
  const stops = new BudgetStops({
    saved: await readBudgets(server),
    isServer: server !== undefined,
    ask: () => worker.deliver({ budgets: true }).then((answer) => ('budgets' in answer ? answer.budgets : undefined)),
    behindMs: () => drain.behindMs,
  });

  function counted(delivery: Delivery): Delivery {
    if (delivery.status !== 'stored') return delivery;
    measure('captures_total', { outcome: 'stored' }, delivery.stored);
    spool.losses.add(delivery.rejected, 'rejected', 'Some were damaged, or refused by the store.');
    return delivery;
  }

  function status(): CaptureStatus {
    const { waiting, bytes, oldestSeconds, noRoom } = spool;
    const isStuck = oldestSeconds >= STUCK_SECONDS;
    const waitsFor = drain.problem ?? (isStuck ? drain.fault : null);
    return {
      state: noRoom ? 'full' : isStuck ? 'stuck' : 'ok',
      waiting,
      bytes,
      oldest_seconds: oldestSeconds,
      not_captured: spool.losses.total.count,
      problem: [noRoom, waitsFor].filter(Boolean).join(' Storing waits: ') || null,
    };
  }

  const unready = new Set<Promise<unknown>>();

  return {
    keep(frame: Buffer[] | Promise<Buffer[]>, onKept?: () => void): void {
      if (Array.isArray(frame)) {
        spool.append(frame);
        onKept?.();
        return;
      }
      const appended: Promise<unknown> = frame
        .then((ready) => spool.append(ready))
        .finally(onKept)
        .finally(() => unready.delete(appended));
      unready.add(appended);
    },
    status,
    stops,
    async close(): Promise<void> {
      stops.close();
      await Promise.all(unready);
      spool.flush();
      await drain.finish(LAST_DRAIN_MS);
      await spool.close();
      await Promise.race([troubles.close(), delay(LAST_REPORT_MS, null, { ref: false })]);
      await worker.close();
      if (spool.waiting > 0) report(`The spool keeps ${plural(spool.waiting, 'call')} for the next start to store.`);
    },
  };
}
