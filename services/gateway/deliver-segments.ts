import { readSegment } from '@/adapters/spool/segment-files';
import type { CaptureRecord } from '@/core/capture/record';
import { messageOf } from '@/core/errors';
import { callRecord } from '@/core/gateway/call-record';
import { cutDown } from '@/core/gateway/cut-bodies';
import type { RelayedCall } from '@/core/gateway/relayed-call';
import type { Destination } from './destination';
import type { Delivery } from './drain';

type Report = (message: string) => void;

/** Compressed bodies can unpack to far more than a batch's size on disk. */
const MOST_DECODED_BYTES = 64 * 1024 * 1024;

async function* readRecords(paths: string[], report: Report): AsyncGenerator<CaptureRecord[]> {
  let records: CaptureRecord[] = [];
  let size = 0;
  for (const path of paths) {
    const { frames, damagedBytes } = await readSegment(path);
    if (damagedBytes > 0) report(`Skipped ${damagedBytes} torn or damaged bytes of ${path}; its other calls are kept.`);
    for (const { facts, request, response } of frames) {
      try {
        const { record, bytes } = await callRecord(JSON.parse(facts) as RelayedCall, request, response);
        records.push(record);
        size += bytes;
      } catch (error) {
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
async function store(destination: Destination, records: CaptureRecord[], report: Report): Promise<void> {
  const refused = await destination.store(records);
  if (refused.length === 0) return;
  for (const { reason } of await destination.store(refused.map(({ record }) => cutDown(record)))) {
    report(`A call was not captured: ${reason}`);
  }
}

async function storeSingly(destination: Destination, paths: string[], report: Report): Promise<Delivery> {
  let delivery: Delivery = { status: 'stored' };
  for await (const records of readRecords(paths, () => {})) {
    for (const record of records) {
      try {
        await store(destination, [record], report);
      } catch (error) {
        await destination.check();
        delivery = { status: 'faulty', reason: messageOf(error) };
      }
    }
  }
  return delivery;
}

/** Returns what stores the calls of some segments. Batches reach the destination in the order they were given. */
export function segmentDeliverer(destination: Destination, report: Report): (paths: string[]) => Promise<Delivery> {
  let turn: Promise<unknown> = Promise.resolve();

  async function handOver(paths: string[]): Promise<{ stored: Promise<void> }> {
    await destination.open();
    let stored = Promise.resolve();
    for await (const records of readRecords(paths, report)) {
      await stored;
      stored = store(destination, records, report);
      // It is awaited, but perhaps only after it has failed.
      stored.catch(() => {});
    }
    return { stored };
  }

  async function isDown(): Promise<Delivery | null> {
    try {
      await destination.check();
      return null;
    } catch (error) {
      return { status: 'down', reason: messageOf(error) };
    }
  }

  return async (paths) => {
    const handed = turn.then(() => handOver(paths));
    turn = handed.catch(() => {});
    try {
      await (await handed).stored;
      return { status: 'stored' };
    } catch {
      return (
        (await isDown()) ??
        storeSingly(destination, paths, report).catch(
          async (error: unknown) => (await isDown()) ?? { status: 'faulty', reason: messageOf(error) },
        )
      );
    }
  };
}
