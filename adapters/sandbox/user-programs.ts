// The programs that a user has installed outside the system's folders, and what they need to work in a sandbox.
import { existsSync, lstatSync, readdirSync, readlinkSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, delimiter, dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { workspaceRoot } from '@/adapters/env';
import { isBelow, isWithin } from '@/adapters/files/containment';
import { loadSettings } from '@/adapters/files/workspace';
import { SkillgaugeError } from '@/core/errors';

/** A symbolic link for the sandbox to make. */
export interface Link {
  path: string;
  target: string;
}

/** The variables by which programs find their own files. */
const LOCATIONS = [
  'JAVA_HOME',
  'DOTNET_ROOT',
  'GOROOT',
  'RUSTUP_HOME',
  'GEM_PATH',
  'NODE_PATH',
  'PYTHONPATH',
  'PLAYWRIGHT_BROWSERS_PATH',
  'PUPPETEER_EXECUTABLE_PATH',
  'TESSDATA_PREFIX',
];

/** The folders of a home that a trial must be able to write to. */
const WRITTEN = /^(?:\.(?:cache|config|local(?:\/share|\/state)?|npm|agents|claude|codex|gemini|opencode)|skills)$/;

const PYTHON_PARTS = ['bin', 'lib', 'lib64', 'include'];

/** The folders under `sandbox: programs:` in the settings, such as a Python environment. Links are not resolved. */
export function listedPrograms(hidden: string[]): string[] {
  return loadSettings().sandbox.programs.map((given) => {
    const path = resolve(workspaceRoot(), given.replace(/^~(?=\/|$)/, homedir()));
    const refuse = (reason: string): SkillgaugeError =>
      new SkillgaugeError('invalid', `skillgauge.yaml lists ${given} under "sandbox: programs:", but ${reason}.`);
    if (!existsSync(path)) throw refuse('it does not exist');
    const exposed = hidden.find((secret) => isWithin(secret, realpathSync(path)));
    if (exposed) throw refuse(`trials would then see ${exposed}. List the folder of the program alone`);
    return path;
  });
}

function isPythonInstallation(prefix: string): boolean {
  const lib = join(prefix, 'lib');
  return existsSync(lib) && readdirSync(lib).some((name) => existsSync(join(lib, name, 'os.py')));
}

/** A virtual environment's Python is a link, maybe over several steps, to the installation that it was made from. */
export function basePython(environment: string): string[] {
  let file = join(environment, 'bin/python3');
  if (!existsSync(join(environment, 'pyvenv.cfg')) || !existsSync(file)) return [];
  const needed: string[] = [];
  while (lstatSync(file).isSymbolicLink()) {
    file = resolve(realpathSync(dirname(file)), readlinkSync(file));
    const prefix = dirname(dirname(file));
    needed.push(...(isPythonInstallation(prefix) ? PYTHON_PARTS.map((part) => join(prefix, part)) : [file]));
  }
  return needed.filter(existsSync);
}

/** Those of the user's variables that say where a program's files are, less the places that a trial cannot see. */
export function locationVariables(isVisible: (path: string) => boolean): Record<string, string> {
  const entries = LOCATIONS.map((name) => {
    const paths = (process.env[name] ?? '').split(delimiter).filter((path) => isAbsolute(path) && existsSync(path));
    const visible = paths.map((path) => realpathSync(path)).filter(isVisible);
    return [name, visible.join(delimiter)];
  });
  return Object.fromEntries(entries.filter(([, value]) => value));
}

export function packagesIn(modules: string): string[] {
  if (!existsSync(modules)) return [];
  return readdirSync(modules).flatMap((name) =>
    name.startsWith('@') ? packagesIn(join(modules, name)).map((inner) => join(name, inner)) : name,
  );
}

/**
 * Puts programs where others look for them, by paths that are relative to the sandbox's root: a listed folder of the
 * user's home in the trial's home, a listed `node_modules` above the trial's folder, and the global npm packages among
 * the trial's own.
 */
export function usualPlaces(listed: string[], isVisible: (path: string) => boolean): Link[] {
  const inHome = listed.filter((path) => isBelow(path, homedir()) && !WRITTEN.test(relative(homedir(), path)));
  const global = join(dirname(process.execPath), '../lib/node_modules');
  const links = [
    ...inHome.map((target) => ({ path: join('home', relative(homedir(), target)), target })),
    ...listed.filter((path) => basename(path) === 'node_modules').map((target) => ({ path: 'node_modules', target })),
    ...packagesIn(global).map((name) => ({ path: join('lib/node_modules', name), target: join(global, name) })),
  ];
  return links
    .filter(({ target }) => existsSync(target))
    .map(({ path, target }) => ({ path, target: realpathSync(target) }))
    .filter(({ target }) => isVisible(target));
}
