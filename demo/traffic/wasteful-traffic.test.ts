import { expect, onTestFinished, test } from 'vitest';
import { LOCAL_ACTOR } from '@/core/access/actor';
import type { CaptureRecord } from '@/core/records/record';
import { startSampleApi } from '@/demo/shop/server';
import { storeCaptures } from '@/services/captures/store-captures';
import { getFindings } from '@/services/context/get-findings';
import { useTestDatabase } from '@/testing/database';
import { SKILLS_FOLDER } from '@/testing/example-skills';
import { generateTraffic } from './generate-traffic';
import { wastefulTraffic } from './wasteful-traffic';

useTestDatabase();

test('among the rest of the month, it alone raises findings, and of every kind that traffic can', async () => {
  const shop = await startSampleApi();
  onTestFinished(() => shop.close());
  const records: CaptureRecord[] = [];
  for (const generate of [generateTraffic, wastefulTraffic]) {
    const options = { skillsFolder: SKILLS_FOLDER, env: shop.env, now: Date.parse('2026-07-15T14:00:00Z') };
    for await (const record of generate(options)) if (record.team === 'support') records.push(record);
  }
  await storeCaptures(LOCAL_ACTOR, records);
  const { items } = await getFindings(LOCAL_ACTOR);
  expect(items.map(({ kind, project }) => `${project} ${kind}`).sort()).toEqual(
    ['bloat', 'oversized_result', 'repeated', 'unused_tools', 'unused_tools'].map((kind) => `phone-desk ${kind}`),
  );
  expect(items.find(({ kind }) => kind === 'bloat')?.since).toBe('2026-07-06');
  expect(items.find(({ kind }) => kind === 'oversized_result')?.parts[0]?.name).toMatch(/^audit/);
  expect(records.at(-1)?.response).toMatchObject({
    body: { choices: [{ message: { content: expect.stringMatching(/total/i) } }] },
  });
});
