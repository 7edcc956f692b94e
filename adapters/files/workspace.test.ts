import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { workspaceRoot } from '@/adapters/env';
import { tempFolder } from '@/testing/temp-folder';
import { loadSettings } from './workspace';

test('settings are empty without a file, and are read again only when it changes', () => {
  process.env.SKILLGAUGE_WORKSPACE = tempFolder();
  expect(loadSettings()).toEqual({
    providers: {},
    prices: {},
    connectors: {},
    teams: {},
    alerts: {},
    sandbox: { programs: [] },
  });
  writeFileSync(join(workspaceRoot(), 'skillgauge.yaml'), 'prices:\n  mine: { input: 0.5, output: 1.5 }');
  expect(loadSettings().prices.mine).toMatchObject({ input: 0.5 });
  expect(loadSettings()).toBe(loadSettings());
});
