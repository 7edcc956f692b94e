import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { workspaceRoot } from '@/adapters/env';
import { SkillgaugeError } from '@/core/errors';
import { SETTINGS_FILE, type Settings, settingsSchema } from '@/core/settings/settings';
import { textOf } from '@/core/skills/skill-file';
import { readYaml } from '@/core/yaml/read-yaml';
import { rejectAt } from '@/core/yaml/reject-at';

let cached: { version: string; settings: Settings } | undefined;

function readText(file: string): string {
  const text = textOf(readFileSync(file));
  if (text === null) throw new SkillgaugeError('invalid', `${SETTINGS_FILE} is not UTF-8. Save it as UTF-8.`);
  return text;
}

/** Gives the same object until the file changes. A workspace without the file has empty settings. */
export function loadSettings(): Settings {
  const file = join(workspaceRoot(), SETTINGS_FILE);
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats && existsSync(join(workspaceRoot(), 'skillgauge.yml'))) {
    throw new SkillgaugeError('invalid', `Rename skillgauge.yml to ${SETTINGS_FILE}.`);
  }
  const version = [file, stats?.ino, stats?.size, stats?.ctimeMs].join();
  if (cached?.version !== version) {
    cached = { version, settings: readYaml(stats ? readText(file) : '', SETTINGS_FILE, settingsSchema) };
  }
  return cached.settings;
}

/** Not part of loading, since a gateway or a worker may have the settings without the files. */
export function checkTeamPaths(): void {
  const mistakes = Object.entries(loadSettings().teams).flatMap(([team, { paths }]) =>
    paths.flatMap((path, index) =>
      existsSync(join(workspaceRoot(), path))
        ? []
        : { path: ['teams', team, 'paths', index], message: `there is no "${path}" in the workspace` },
    ),
  );
  if (mistakes.length > 0) rejectAt(readText(join(workspaceRoot(), SETTINGS_FILE)), SETTINGS_FILE, mistakes);
}
