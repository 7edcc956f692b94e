import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { workspaceRoot } from '@/adapters/env';
import { tempFolder } from '@/testing/temp-folder';
import { keepLastGoodSettings, loadSettings, settingsMistake } from './workspace';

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

test('a server keeps the last good settings of its workspace, and has none to keep at its first start', () => {
  const [mine, other] = [tempFolder(), tempFolder()];
  const file = join(mine, 'skillgauge.yaml');
  Object.assign(process.env, { SKILLGAUGE_WORKSPACE: mine, SKILLGAUGE_HOME: tempFolder() });
  keepLastGoodSettings();
  writeFileSync(file, 'model: good');
  expect([loadSettings().model, settingsMistake()]).toEqual(['good', null]);
  writeFileSync(file, 'model: new\nprices: [');
  expect([loadSettings().model, settingsMistake()]).toEqual(['good', expect.stringMatching(/^skillgauge.yaml:\d/)]);

  process.env.SKILLGAUGE_WORKSPACE = other;
  writeFileSync(join(other, 'skillgauge.yaml'), 'prices: [');
  expect(loadSettings).toThrow('skillgauge.yaml:');

  process.env.SKILLGAUGE_WORKSPACE = mine;
  rmSync(file);
  mkdirSync(file);
  expect([loadSettings().model, settingsMistake()]).toEqual(['good', 'skillgauge.yaml cannot be read (EISDIR).']);
});
