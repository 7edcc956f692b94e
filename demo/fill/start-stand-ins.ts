import { readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parseDocument } from 'yaml';
import { SETTINGS_FILE } from '@/core/settings/settings';
import { startSimulatedModel } from '@/demo/model/server';
import { type SampleApi, startSampleApi } from '@/demo/shop/server';
import { PROVIDER, sampleSettings } from '@/demo/story/settings';
import type { DemoFolders, RunningDemo } from './demo-folders';

/** Starts the shop and the simulated model on free ports, and points the workspace and this process at them. */
export async function startStandIns({ workspace, running }: DemoFolders): Promise<SampleApi> {
  const [shop, model] = await Promise.all([startSampleApi(), startSimulatedModel()]);
  Object.assign(process.env, shop.env);

  // Only the address changes, so that a visitor's own settings outlast a restart.
  const file = join(workspace, SETTINGS_FILE);
  const settings = parseDocument(await readFile(file, 'utf8').catch(() => sampleSettings(model.url)));
  settings.setIn(['providers', PROVIDER, 'base_url'], model.url);
  await writeFile(file, settings.toString());

  const state: RunningDemo = { pid: process.pid, env: shop.env };
  await writeFile(running, JSON.stringify(state));
  return {
    ...shop,
    async close() {
      await Promise.all([rm(running, { force: true }), shop.close(), model.close()]);
    },
  };
}
