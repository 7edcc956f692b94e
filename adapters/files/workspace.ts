import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { workspaceFolder } from '@/adapters/env';
import { SETTINGS_FILE, type Settings, settingsSchema } from '@/core/settings/settings';
import { readYaml } from '@/core/yaml/read-yaml';

let cached: { version: string; settings: Settings } | undefined;

/** The folder that holds `skillgauge.yaml`, skills and benchmarks. */
export function workspaceRoot(): string {
  return workspaceFolder();
}

/** Gives the same object until the file changes. A workspace without the file has empty settings. */
export function loadSettings(): Settings {
  const file = join(workspaceRoot(), SETTINGS_FILE);
  const stats = statSync(file, { throwIfNoEntry: false });
  const version = [file, stats?.ino, stats?.size, stats?.ctimeMs].join();
  if (cached?.version !== version) {
    cached = { version, settings: readYaml(stats ? readFileSync(file, 'utf8') : '', SETTINGS_FILE, settingsSchema) };
  }
  return cached.settings;
}
