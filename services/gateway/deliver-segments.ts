import { basename } from 'node:path';
import { callsInSegment, readSegment } from '@/adapters/spool/segment-files';
import type { CaptureRecord } from '@/core/capture/record';
import { explainError, isDatabaseFull } from '@/core/database-errors';
import { messageOf } from '@/core/errors';
import { callRecord } from '@/core/gateway/call-record';
import { cutDown } from '@/core/gateway/cut-bodies';
import type { RelayedCall } from '@/core/gateway/relayed-call';
import type { Destination } from './destination';
import type { Delivery } from './drain';

type Report = (message: string) => void;

/** Compressed bodies can unpack to far more than a batch's size on disk. */
const MOST_DECODED_BYTES = 64 * 1024 * 1024;

type Stored = Extract<Delivery, { status: 'stored' }>;

function reasonOf(error: unknown): string {
  return messageOf(explainError(error));
}

async function* readRecords(paths: string[], counts: Stored, report: Report): AsyncGenerator<CaptureRecord[]> {
  let records: CaptureRecord[] = [];
  let size = 0;
  for (const path of paths) {
    const { frames, damagedBytes } = await readSegment(path);
    if (damagedBytes > 0) {
      counts.rejected += Math.max(0, (callsInSegment(basename(path)) ?? 0) - frames.length);
      report(`Skipped ${damagedBytes} torn or damaged bytes of ${path}; its other calls are kept.`);
    }
    for (const { facts, request, response } of frames) {
      try {
        const { record, bytes } = await callRecord(JSON.parse(facts) as RelayedCall, request, response);
        records.push(record);
        size += bytes;
      } catch (error) {
        counts.rejected += 1;
        report(`Skipped an unreadable call in ${path}: ${messageOf(error)}`);
      }
      if (size < MOST_DECODED_BYTES) continue;
      yield records;
      [records, size] = [[], 0];
    }
  }
  if (records.length > 0) yield records;
}

/** A call was billed even if the store refuses its bodies, so it goes again with less of them. */
async function store(
  destination: Destination,
  records: CaptureRecord[],
  counts: Stored,
  report: Report,
): Promise<void> {
  const refused = await destination.store(records);
  const lost = refused.length === 0 ? [] : await destination.store(refused.map(({ record }) => cutDown(record)));
  for (const { reason } of lost) report(`A call was not captured: ${reason}`);
  counts.stored += records.length - lost.length;
  counts.rejected += lost.length;
}

async function storeSingly(destination: Destination, paths: string[], report: Report): Promise<Delivery> {
  const counts: Stored = { status: 'stored', stored: 0, rejected: 0 };
  let delivery: Delivery = counts;
  for await (const records of readRecords(paths, counts, () => {})) {
    for (const record of records) {
      try {
        await store(destination, [record], counts, report);
      } catch (error) {
        if (isDatabaseFull(error)) throw error;
        await destination.check();
        delivery = { status: 'faulty', reason: reasonOf(error) };
      }
    }
  }
  return delivery;
}

/** Returns what stores the calls of some segments. Batches reach the destination in the order they were given. */
export function segmentDeliverer(destination: Destination, report: Report): (paths: string[]) => Promise<Delivery> {
  let turn: Promise<unknown> = Promise.resolve();

  async function handOver(paths: string[], counts: Stored): Promise<{ stored: Promise<void> }> {
    await destination.open();
    let stored = Promise.resolve();
    for await (const records of readRecords(paths, counts, report)) {
      await stored;
      stored = store(destination, records, counts, report);
      // It is awaited, but perhaps only after it has failed.
      stored.catch(() => {});
    }
    return { stored };
  }

  async function isDown(failure: unknown): Promise<Delivery | null> {
    // A full database still answers, and no call is to blame.
    if (isDatabaseFull(failure)) return { status: 'down', reason: reasonOf(failure) };
    try {
      await destination.check();
      return null;
    } catch (error) {
      return { status: 'down', reason: reasonOf(error) };
    }
  }

  return async (paths) => {
    const counts: Stored = { status: 'stored', stored: 0, rejected: 0 };
    const handed = turn.then(() => handOver(paths, counts));
    turn = handed.catch(() => {});
    try {
      await (await handed).stored;
      return counts;
    } catch (failure) {
      return (
        (await isDown(failure)) ??
        storeSingly(destination, paths, report).catch(
          async (error: unknown) => (await isDown(error)) ?? { status: 'faulty', reason: reasonOf(error) },
        )
      );
    }
  };
}
