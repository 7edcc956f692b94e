import { expect, it, onTestFinished, vi } from 'vitest';
import { encodeFrame } from '@/adapters/spool/frames';
import { Spool } from '@/adapters/spool/spool';
import type { CaptureRecord } from '@/core/records/record';
import { tempFolder } from '@/testing/temp-folder';
import { CHAT_REQUEST, chatReply } from '@/testing/upstream';
import { segmentDeliverer } from './deliver-segments';
import type { Destination } from './destination';
import { Drain } from './drain';
import { maskSegment } from './mask-segment';

const CALL = {
  url: 'http://127.0.0.1/v1/chat/completions',
  labels: {},
  started_at: 0,
  status: 200,
  request: {},
  response: {},
};

/** A spool and its drain, in front of a destination that has the given faults. */
async function draining(faults: Partial<Destination>) {
  const stored = new Map<unknown, CaptureRecord>();
  const reports: string[] = [];
  const report = (message: string) => void reports.push(message);
  const destination: Destination = {
    report: async () => {},
    check: faults.check ?? (async () => {}),
    async store(records) {
      const refusals = (await faults.store?.(records)) ?? [];
      for (const record of records)
        if (!refusals.some((refusal) => refusal.record === record)) stored.set(record.id, record);
      const rejected = new Map(refusals.map(({ record, reason }) => [records.indexOf(record), reason]));
      return { imported: records.length - rejected.size, duplicates: 0, rejected };
    },
  };
  const mask = (path) => maskSegment(path, undefined).then(() => ({ status: 'stored' }));
  const spool = new Spool({ root: tempFolder(), maxBytes: 1e9, onSegment: () => drain.wake(), onProblem: report });
  const drain = new Drain(spool, segmentDeliverer(destination, report), mask, report);
  await spool.open();
  onTestFinished(() => drain.finish(0).then(() => spool.close()));
  const addSegment = (...ids: string[]) => {
    for (const id of ids) {
      const facts = id === 'unreadable' ? '{' : JSON.stringify({ ...CALL, id });
      spool.append(encodeFrame(facts, [Buffer.from(CHAT_REQUEST)], [Buffer.from(chatReply())]));
    }
    spool.flush();
  };
  const untilStored = (...ids: string[]) => vi.waitFor(() => expect([...stored.keys()]).toEqual(ids), 10_000);
  return { spool, drain, stored, reports, addSegment, untilStored };
}

it('waits out an outage, says so once, and then stores in order', async () => {
  let refusalsLeft = 8;
  const check = async () => {
    if (refusalsLeft-- > 0) throw new Error('connection refused');
    return [];
  };
  const { reports, addSegment, untilStored } = await draining({
    check: async () => void (await check()),
    store: check,
  });
  addSegment('a', 'b');
  addSegment('c');
  await untilStored('a', 'b', 'c');
  await vi.waitFor(() =>
    expect(reports).toEqual([expect.stringContaining('connection refused'), 'Captures are being stored again.']),
  );
});

it('keeps a call that makes storing throw, and lets all the others by', async () => {
  const { spool, reports, addSegment, untilStored } = await draining({
    async store(records) {
      if (records.some(({ id }) => id === 'poison')) throw new Error('a fault of ours');
      return [];
    },
  });
  addSegment('a', 'poison', 'unreadable', 'b');
  addSegment('c');
  await untilStored('a', 'b', 'c');
  await vi.waitFor(() =>
    expect([spool.segments.length, reports.join()]).toEqual([1, expect.stringContaining('a fault of ours')]),
  );
});

it('stores the usage of a call whose bodies are refused, and reports one that is refused outright', async () => {
  const { stored, drain, spool, reports, addSegment } = await draining({
    store: async (records) =>
      records.filter(({ id, cut }) => !cut || id === 'hopeless').map((record) => ({ record, reason: 'too large' })),
  });
  addSegment('large', 'hopeless');
  await drain.finish(10_000);
  expect([...stored.values()]).toMatchObject([{ id: 'large', cut: true, response: { body: chatReply() } }]);
  expect([spool.waiting, reports]).toEqual([0, ['A call was not captured: too large']]);
});
