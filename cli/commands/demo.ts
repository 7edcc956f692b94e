import { existsSync } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import type { Command } from 'commander';
import { interruptSignal } from '@/cli/interrupt';
import { addExamples } from '@/cli/options';
import { note } from '@/cli/output';
import { addServeOptions, type ServeOptions, serveUntilInterrupted } from '@/cli/serving/serve';
import { SkillgaugeError } from '@/core/errors';
import { enterDemo, findRunningDemo } from '@/demo/fill/demo-folders';
import { fillDemo } from '@/demo/fill/fill-demo';
import { startStandIns } from '@/demo/fill/start-stand-ins';

async function demo({ reset, ...options }: ServeOptions & { reset?: boolean }): Promise<void> {
  const folders = enterDemo();
  const other = await findRunningDemo(folders);
  if (other) {
    const remedy = 'Stop it first, or get a link to it with: skillgauge --demo sign-in';
    throw new SkillgaugeError('conflict', `The demo is running already, as process ${other.pid}. ${remedy}`);
  }
  const isEmpty = reset || !existsSync(folders.filled);
  for (const path of isEmpty ? [folders.filled, folders.home, folders.workspace] : []) {
    // A killed demo's database may still be writing its last files.
    await rm(path, { recursive: true, force: true, maxRetries: 10 });
  }
  await mkdir(folders.workspace, { recursive: true });

  const shop = await startStandIns(folders);
  async function prepare(): Promise<void> {
    if (!isEmpty) return note('Using the sample data from last time. To start over: skillgauge demo --reset');
    note('Making sample data by running Skillgauge on a simulated model. This happens once.');
    await fillDemo(folders, shop, { signal: interruptSignal(), report: note });
  }
  await serveUntilInterrupted({ ...options, prepare }).finally(shop.close);
}

export function define(command: Command): void {
  addServeOptions(command).option('--reset', 'delete the sample data, and create it again').action(demo);
  addExamples(command, ['demo', 'demo --reset', '--demo run skills/stock-levels/benchmark.yaml', '--demo proposals']);
}
