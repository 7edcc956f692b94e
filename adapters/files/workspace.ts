import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { dataFolder, workspaceRoot } from '@/adapters/env';
import { log } from '@/adapters/log';
import { digest } from '@/core/digest';
import { isSkillgaugeError, messageOf, SkillgaugeError, systemCode } from '@/core/errors';
import { SETTINGS_FILE, type Settings, settingsSchema } from '@/core/settings/settings';
import { textOf } from '@/core/skills/skill-file';
import { readYaml } from '@/core/yaml/read-yaml';
import { rejectAt } from '@/core/yaml/reject-at';
import { writePrivately } from './config-file';

interface Parsed {
  text: string;
  settings: Settings;
}

/** One state of the file. With a mistake, `good` is an earlier state, if a server has one. */
type Reading = { file: string; version: string } & (
  | { good: Parsed; mistake?: undefined }
  | { good?: Parsed; mistake: SkillgaugeError }
);

// The dashboard is a bundle of its own, and shares the server's state through this.
const holder = globalThis as { skillgaugeSettings?: { isServer: boolean; last?: Reading } };
holder.skillgaugeSettings ??= { isServer: false };
const state = holder.skillgaugeSettings;

/** Makes this thread keep using the last valid settings while the file has a mistake. By default a mistake throws. */
export function keepLastGoodSettings(): void {
  if (!state.isServer) Object.assign(state, { isServer: true, last: undefined });
}

function parse(file: string): Parsed {
  const text = existsSync(file) ? textOf(readFileSync(file)) : '';
  if (text === null) throw new SkillgaugeError('invalid', `${SETTINGS_FILE} is not UTF-8. Save it as UTF-8.`);
  return { text, settings: readYaml(text, SETTINGS_FILE, settingsSchema) };
}

/** Where servers keep the last good text, for each other and for their next start. */
function copyOf(file: string): string {
  return join(dataFolder(), 'settings', `${digest(file)}.yaml`);
}

function saveCopy(file: string, { text }: Parsed): void {
  try {
    // A file is empty or absent for a moment while an editor saves it, and that is no state to go back to.
    if (text.trim() !== '') writePrivately(copyOf(file), text);
  } catch (error) {
    log.warn(`No copy of ${SETTINGS_FILE} could be kept in the data folder (${systemCode(error)}).`);
  }
}

function lastGood(file: string): Parsed | undefined {
  const remembered = state.last?.file === file ? state.last.good : undefined;
  try {
    return existsSync(copyOf(file)) ? parse(copyOf(file)) : remembered;
  } catch {
    return remembered;
  }
}

function read(file: string, version: string, isMisnamed: boolean): Reading {
  try {
    if (isMisnamed) throw new SkillgaugeError('invalid', `Rename skillgauge.yml to ${SETTINGS_FILE}.`);
    const good = parse(file);
    if (state.isServer) saveCopy(file, good);
    return { file, version, good };
  } catch (error) {
    const unreadable = `${SETTINGS_FILE} cannot be read (${systemCode(error) || messageOf(error)}).`;
    const mistake = isSkillgaugeError(error) ? error : new SkillgaugeError('invalid', unreadable);
    const good = state.isServer ? lastGood(file) : undefined;
    if (good) log.warn(`The last good settings stay in use. ${mistake.message}`);
    return { file, version, good, mistake };
  }
}

function currentReading(): Reading {
  const file = join(workspaceRoot(), SETTINGS_FILE);
  const stats = statSync(file, { throwIfNoEntry: false });
  const isMisnamed = !stats && existsSync(join(workspaceRoot(), 'skillgauge.yml'));
  const version = [file, stats?.ino, stats?.size, stats?.ctimeMs, isMisnamed].join();
  if (state.last?.version !== version) state.last = read(file, version, isMisnamed);
  return state.last;
}

function inForce(): Parsed {
  const { good, mistake } = currentReading();
  if (!good) throw mistake;
  return good;
}

/** Gives the same object until the file changes. A workspace without the file has empty settings. */
export function loadSettings(): Settings {
  return inForce().settings;
}

/** What is wrong with the file as it stands, with its line. */
export function settingsMistake(): string | null {
  return currentReading().mistake?.message ?? null;
}

/** Not part of loading, since a gateway or a worker may have the settings without the files. */
export function checkTeamPaths(): void {
  const { text, settings } = inForce();
  const mistakes = Object.entries(settings.teams).flatMap(([team, { paths }]) =>
    paths.flatMap((path, index) =>
      existsSync(join(workspaceRoot(), path))
        ? []
        : { path: ['teams', team, 'paths', index], message: `there is no "${path}" in the workspace` },
    ),
  );
  if (mistakes.length > 0) rejectAt(text, SETTINGS_FILE, mistakes);
}
