import { readFileSync } from 'node:fs';
import { packagePath } from '@/adapters/package-files';
import type { RunningServer } from '@/demo/loopback';
import { startSimulatedModel } from '@/demo/model/server';
import { startSampleApi } from '@/demo/shop/server';
import { FAULTS } from '@/demo/story/faults';
import { sampleSettings } from '@/demo/story/settings';
import { variantText } from '@/demo/story/variant';
import { tempFolder } from '@/testing/temp-folder';
import { testWithServer } from './fixtures';

export const SKILL = 'skills/sales-reports/SKILL.md';
export const BENCHMARK = 'skills/sales-reports/benchmark.yaml';
export const CORRECT = readFileSync(packagePath(SKILL), 'utf8');
export const WORKER = { timeout: 90_000 };

/** `test` with a server whose workspace has one example skill with a planted fault, the shop and the simulated model. */
export function testWithFaultySkill() {
  const standIns: RunningServer[] = [];
  const test = testWithServer(async () => {
    const [shop, model] = await Promise.all([startSampleApi(), startSimulatedModel()]);
    standIns.push(shop, model);
    const cwd = tempFolder({
      'skillgauge.yaml': sampleSettings(model.url),
      [SKILL]: variantText(CORRECT, FAULTS.wrong_query_name),
      [BENCHMARK]: readFileSync(packagePath(BENCHMARK)),
    });
    return { cwd, env: shop.env };
  });
  test.afterAll(() => Promise.all(standIns.map((server) => server.close())));
  return test;
}
