import { dirname, resolve } from 'node:path';
import { workspaceRoot } from '@/adapters/env';
import { readBenchmarkFile } from '@/adapters/files/benchmark-file';
import { shownPath } from '@/adapters/files/shown-path';
import { readSkillFolder } from '@/adapters/files/skill-folder';
import { checkTeamPaths, loadSettings, settingsMistake } from '@/adapters/files/workspace';
import { findBenchmarkFiles } from '@/adapters/files/workspace-benchmarks';
import { findWorkspaceSkills } from '@/adapters/files/workspace-skills';
import { messageOf, SkillgaugeError } from '@/core/errors';
import { plural } from '@/core/format/number';
import { resolveProviders } from '@/core/models/providers';
import { SETTINGS_FILE, type Settings } from '@/core/settings/settings';
import { type Check, type CheckResult, check, failure, fine, skipped } from '@/core/system/check';
import { checkConnectors, checkKeys, checkSandbox, type ReadBenchmark } from './needs-checks';

/** A line for each file that cannot be read, or else one for them all. */
async function checkFiles(
  noun: string,
  files: string[],
  read: (file: string) => Promise<unknown>,
): Promise<CheckResult[]> {
  const failures: CheckResult[] = [];
  // Test data is often broken on purpose.
  const meant = files.filter(
    (file) => !shownPath(resolve(workspaceRoot(), file), workspaceRoot()).split('/').includes('fixtures'),
  );
  for (const file of meant) {
    await read(file).catch((error: unknown) =>
      failures.push(failure(messageOf(error), 'Correct the file, or move it out of the workspace.')),
    );
  }
  return failures.length > 0 ? failures : [fine(`${plural(meant.length, noun)} in ${workspaceRoot()}`)];
}

export async function checkWorkspace(): Promise<Check[]> {
  let settings: Settings | undefined;
  const settingsChecks = await check(
    SETTINGS_FILE,
    'Correct what it names; docs/reference/settings.md lists every key.',
    () => {
      const mistake = settingsMistake();
      if (mistake !== null) throw new SkillgaugeError('invalid', mistake);
      const providers = resolveProviders(loadSettings(), process.env);
      settings = loadSettings();
      checkTeamPaths();
      return fine(`Providers: ${[...providers.keys()].join(', ')}`);
    },
  );

  const benchmarks: ReadBenchmark[] = [];
  async function readBenchmark(path: string): Promise<void> {
    const file = resolve(workspaceRoot(), path);
    const { benchmark } = await readBenchmarkFile(file);
    benchmarks.push({ path, folder: dirname(file), benchmark });
  }
  const unlisted = 'See that the workspace can be read, or name another with --workspace.';
  const fileChecks = [
    ...(await check('Skills', unlisted, async () => checkFiles('skill', await findWorkspaceSkills(), readSkillFolder))),
    ...(await check('Benchmarks', unlisted, async () => {
      if (!settings) return skipped(`Needs ${SETTINGS_FILE}`);
      const paths = (await findBenchmarkFiles()).map(({ path }) => path);
      return checkFiles('benchmark', paths, readBenchmark);
    })),
  ];
  const needs = settings
    ? [
        ...(await checkKeys(settings, benchmarks)),
        ...(await checkConnectors(settings, benchmarks)),
        ...(await checkSandbox(settings, benchmarks)),
      ]
    : ['Keys', 'Connectors', 'Sandbox'].map((name) => ({ name, ...skipped(`Needs ${SETTINGS_FILE}`) }));
  return [...settingsChecks, ...fileChecks, ...needs];
}
