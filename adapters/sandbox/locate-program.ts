// Finds the program of an agent or a connector, and what a sandbox has to show for it to start.
import { existsSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, delimiter, dirname, join, resolve, sep } from 'node:path';
import which from 'which';
import { isBelow, isWithin } from '@/adapters/files/containment';
import { packagesIn } from './user-programs';
import { existing, SYSTEM_PATH, visibilityOf } from './visible-paths';

export interface Program {
  /** With the program, and the scripts among its arguments, as absolute paths. */
  command: string[];
  /** What it needs to see. */
  paths: string[];
}

const MODULES = `${sep}node_modules${sep}`;
const SCRIPT = /\.(?:[cm]?[jt]s|py|rb|pl|php|sh|bash|jar)$/;
const INTERPRETER = /^(?:node|(?:ba|da|z)?sh|(?:python|ruby|perl|php|java)[\d.]*)$/;

const isFile = (path: string): boolean => existsSync(path) && statSync(path).isFile();
const holdsAny = (folder: string, paths: string[]): boolean => paths.some((path) => isWithin(path, folder));

function modulesAround(file: string): string {
  return file.slice(0, file.indexOf(MODULES) + MODULES.length - 1);
}

/** The `node_modules` that this one's packages are links into, as those of a checkout are into the work tree's. */
function linkedPackages(modules: string): string[] {
  const packages = packagesIn(modules).map((name) => join(modules, name));
  return existing(packages).flatMap((path) => (path.includes(MODULES) ? modulesAround(path) : []));
}

/** Every `node_modules` that an import from this file may be found in, and the `package.json` that governs it. */
function packagesAbove(file: string): string[] {
  const folder = dirname(file);
  const modules = join(folder, 'node_modules');
  const own = [modules, join(folder, 'package.json'), ...linkedPackages(modules)].filter(existsSync);
  return folder === dirname(folder) || folder === homedir() ? own : [...own, ...packagesAbove(folder)];
}

/** A script below `base` or in the workspace comes with its own folder, unless that holds something hidden. */
function scriptPaths(file: string, base: string, hidden: string[]): string[] {
  if (file.includes(MODULES)) return [modulesAround(file)];
  const folder = dirname(file);
  const homes = existing([homedir()]);
  const projects = [...existing([base]), ...hidden.filter((path) => !homes.includes(path))];
  const isClear = projects.some((path) => isBelow(folder, path)) && !holdsAny(folder, hidden);
  return [isClear ? folder : file, ...packagesAbove(file)];
}

/** A program of a Python environment finds its packages only if it is started from there, and not by its real path. */
function inPythonEnvironment(file: string, hidden: string[]): Program | null {
  for (const path of [file, realpathSync(file)]) {
    const settings = join(path, '../../pyvenv.cfg');
    if (!existsSync(settings)) continue;
    // The environment of a checkout is made of links into the work tree's.
    const paths = existing([dirname(settings), dirname(realpathSync(settings))]);
    const command = [join(realpathSync(dirname(path)), basename(path))];
    if (!paths.some((folder) => holdsAny(folder, hidden))) return { command, paths };
  }
  return null;
}

function findByPath(name: string, base: string, hidden: string[]): Program | null {
  const file = resolve(base, name);
  if (!isFile(file)) return null;
  const real = realpathSync(file);
  return inPythonEnvironment(file, hidden) ?? { command: [real], paths: scriptPaths(real, base, hidden) };
}

function findByName(name: string, hidden: string[]): Program | null {
  const trials = which.sync(name, { path: visibilityOf(hidden, []).path.join(delimiter), nothrow: true });
  const users = which.sync(name, { nothrow: true });
  const inTrial = { command: [name], paths: [] };
  if (name === 'node') return inTrial;
  if (users === null) return trials === null ? null : inTrial;
  const environment = inPythonEnvironment(resolve(users), hidden);
  // The user's interpreter may be a shim that needs their home folder, and one that they listed is their choice.
  if (trials && INTERPRETER.test(name)) return (SYSTEM_PATH.includes(dirname(trials)) && environment) || inTrial;
  const real = realpathSync(users);
  const paths = [real.includes(MODULES) ? modulesAround(real) : real];
  return environment ?? { command: [users === trials ? users : real], paths };
}

/** Finds a command's program on the `PATH` or from `base`, and its scripts from `base`. Null if there is none. */
export function locateProgram([name = '', ...args]: string[], base: string, hidden: string[]): Program | null {
  const program = name.includes('/') ? findByPath(name, base, hidden) : findByName(name, hidden);
  if (program === null) return null;
  // What an interpreter is given first is a script, whatever its name.
  const first = INTERPRETER.test(basename(name)) ? args.findIndex((arg) => !arg.startsWith('-')) : -1;
  const scripts = args.map((arg, index) =>
    (index === first || SCRIPT.test(arg)) && isFile(resolve(base, arg)) ? realpathSync(resolve(base, arg)) : null,
  );
  return {
    command: [...program.command, ...args.map((arg, index) => scripts[index] ?? arg)],
    paths: [...program.paths, ...scripts.flatMap((script) => (script ? scriptPaths(script, base, hidden) : []))],
  };
}
