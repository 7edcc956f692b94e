import { basename } from 'node:path';
import { callsInSegment, readSegment } from '@/adapters/spool/segment-files';
import { CaptureBatcher } from '@/core/captures/capture-batcher';
import { explainError, isDatabaseFull } from '@/core/database-errors';
import { messageOf } from '@/core/errors';
import { callRecord } from '@/core/gateway/call-record';
import { cutDown } from '@/core/gateway/cut-bodies';
import type { RelayedCall } from '@/core/gateway/relayed-call';
import type { CaptureRecord } from '@/core/records/record';
import type { Destination } from './destination';
import type { Delivery } from './drain';

type Report = (message: string) => void;
type Stored = Extract<Delivery, { status: 'stored' }>;

function reasonOf(error: unknown): string {
  return messageOf(explainError(error));
}

async function* readRecords(
  paths: string[],
  counts: Stored,
  report: Report,
): AsyncGenerator<Awaited<ReturnType<typeof callRecord>>> {
  for (const path of paths) {
    const { frames, damagedBytes } = await readSegment(path);
    if (damagedBytes > 0) {
      counts.rejected += Math.max(0, (callsInSegment(basename(path)) ?? 0) - frames.length);
      report(`Skipped ${damagedBytes} torn or damaged bytes of ${path}; its other calls are kept.`);
    }
    for (const { facts, request, response } of frames) {
      try {
        yield await callRecord(JSON.parse(facts) as RelayedCall, request, response);
      } catch (error) {
        counts.rejected += 1;
        report(`Skipped an unreadable call in ${path}: ${messageOf(error)}`);
      }
    }
  }
}

/** Returns what stores the calls of some segments. */
export function segmentDeliverer(destination: Destination, report: Report): (paths: string[]) => Promise<Delivery> {
  /** A call was billed even if the store refuses its bodies, so it goes again with less of them. */
  function add(batcher: CaptureBatcher, record: CaptureRecord, bytes: number, counts: Stored, isLast = false): void {
    batcher.add(record, bytes, (reason) => {
      if (reason === undefined) counts.stored += 1;
      else if (!isLast) add(batcher, cutDown(record), 0, counts, true);
      else {
        counts.rejected += 1;
        report(`A call was not captured: ${reason}`);
      }
    });
  }

  async function storeTogether(paths: string[]): Promise<Delivery> {
    const counts: Stored = { status: 'stored', stored: 0, rejected: 0 };
    const batcher = new CaptureBatcher(destination.store);
    for await (const { record, bytes } of readRecords(paths, counts, report)) {
      add(batcher, record, bytes, counts);
      await batcher.room();
    }
    await batcher.flush();
    return counts;
  }

  async function storeSingly(paths: string[]): Promise<Delivery> {
    const counts: Stored = { status: 'stored', stored: 0, rejected: 0 };
    let delivery: Delivery = counts;
    for await (const { record } of readRecords(paths, counts, () => {})) {
      const batcher = new CaptureBatcher(destination.store);
      add(batcher, record, 0, counts);
      delivery = await batcher.flush().then(() => delivery, blame);
      if (delivery.status === 'down') break;
    }
    return delivery;
  }

  async function blame(failure: unknown): Promise<Delivery> {
    // A full database still answers, and no call is to blame.
    if (isDatabaseFull(failure)) return { status: 'down', reason: reasonOf(failure) };
    return (await isDown()) ?? { status: 'faulty', reason: reasonOf(failure) };
  }

  function isDown(): Promise<Delivery | null> {
    return destination.check().then(
      () => null,
      (error: unknown) => ({ status: 'down', reason: reasonOf(error) }),
    );
  }

  return async (paths) => {
    const delivery = (await isDown()) ?? (await storeTogether(paths).catch(blame));
    return delivery.status === 'faulty' ? storeSingly(paths).catch(blame) : delivery;
  };
}
