import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { encodeFrame } from '@/adapters/spool/frames';
import { segmentPath } from '@/adapters/spool/segment-files';
import { pg } from '@/db/client';
import { useTestDatabase } from '@/testing/database';
import { tempFolder } from '@/testing/temp-folder';
import { CHAT_REQUEST, chatReply } from '@/testing/upstream';
import { DrainWorkers } from './drain-workers';

useTestDatabase();

function segment(session, calls) {
  const frames = Array.from({ length: calls }, () => {
    const call = { id: randomUUID(), provider: 'openai', method: 'POST', url: 'http://127.0.0.1/v1/chat/completions' };
    const facts = {
      ...call,
      labels: { session },
      started_at: 1e12,
      duration_ms: 1,
      status: 200,
      request: {},
      response: {},
    };
    return encodeFrame(JSON.stringify(facts), [Buffer.from(CHAT_REQUEST)], [Buffer.from(chatReply())]);
  });
  const path = segmentPath(tempFolder(), calls);
  writeFileSync(path, Buffer.concat(frames.flat()));
  return [path];
}

test('under a backlog, two threads commit in order, though the later batch is ready first', async () => {
  const workers = new DrainWorkers({ server: undefined }, (message) => expect.fail(message));
  onTestFinished(() => workers.close());
  const both = (calls) => Promise.all(calls.map((count) => workers.store(segment(`of-${count}`, count), 5000)));
  await both([2, 3]);
  expect(await both([600, 1])).toEqual([600, 1].map((stored) => ({ status: 'stored', stored, rejected: 0 })));
  const [last] = await pg()`
    select session from capture_arrivals join captures on id = ids[1] order by transaction desc limit 1`;
  expect(last.session).toBe('of-1');
}, 60_000);
