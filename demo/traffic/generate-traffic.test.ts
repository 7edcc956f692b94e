import { afterAll, beforeAll, expect, test } from 'vitest';
import { readCapture } from '@/core/captures/read-capture';
import type { CaptureRecord } from '@/core/records/record';
import { type SampleApi, startSampleApi } from '@/demo/shop/server';
import { MODELS } from '@/demo/story/settings';
import { SKILLS_FOLDER } from '@/testing/example-skills';
import { generateTraffic } from './generate-traffic';

const now = Date.parse('2026-07-15T14:00:00Z');
let shop: SampleApi;
let records: CaptureRecord[];

async function generate(seed: number, limit = Number.POSITIVE_INFINITY) {
  const made: CaptureRecord[] = [];
  for await (const record of generateTraffic({ skillsFolder: SKILLS_FOLDER, env: shop.env, now, seed })) {
    if (made.push(record) === limit) break;
  }
  return made;
}

beforeAll(async () => {
  shop = await startSampleApi();
  records = await generate(1);
});
afterAll(() => shop.close());

test('the seed decides every record', async () => {
  expect(await generate(1, 60)).toEqual(records.slice(0, 60));
  expect(await generate(2, 60)).not.toEqual(records.slice(0, 60));
});

test('covers the last 30 days, with quieter weekends', () => {
  const times = records.map(({ timestamp = '' }) => new Date(timestamp));
  expect(new Set(times.map((time) => time.toISOString().slice(0, 10))).size).toBe(30);
  expect(Math.max(...times.map(Number))).toBeLessThan(now);
  const weekend = times.filter((time) => time.getUTCDay() % 6 === 0).length;
  expect(weekend / 8).toBeLessThan(((times.length - weekend) / 22) * 0.7);
});

test('has several teams and every model, under ids of their own, and never the key', () => {
  expect(new Set(records.map(({ team }) => team)).size).toBe(4);
  expect(new Set(records.map((record) => readCapture(record).model))).toEqual(new Set(Object.values(MODELS)));
  expect(new Set(records.map(({ id }) => id)).size).toBe(records.length);
  expect(JSON.stringify(records)).not.toContain(shop.env.SHOP_API_KEY);
});

test('a few calls fail, for varied causes', () => {
  const failures = records.flatMap((record) => readCapture(record).failure?.message ?? []);
  expect(failures.length / records.length).toBeLessThan(0.1);
  for (const cause of ['HTTP 400', 'HTTP 401', 'HTTP 404', 'HTTP 503', 'context length']) {
    expect(failures.join('\n')).toContain(cause);
  }
});
