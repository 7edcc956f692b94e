import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, delimiter, dirname, isAbsolute, join, resolve, sep } from 'node:path';
import which from 'which';
import { dataFolder, workspaceRoot } from '@/adapters/env';
import { isBelow, isWithin } from '@/adapters/files/containment';
import { loadSettings } from '@/adapters/files/workspace';
import { SkillgaugeError } from '@/core/errors';

/** What a trial may read of this machine. Each path is at the same place inside the sandbox. */
export interface Visibility {
  system: string[];
  /** What stays out of sight even if it lies in one of `system`. */
  hidden: string[];
  /** Shown in spite of `hidden`. None of them contains a hidden path. */
  programs: string[];
  /** The trial's `PATH`. */
  path: string[];
}

export interface Program {
  /** With the program, and the scripts among its arguments, as absolute paths. */
  command: string[];
  /** What it needs to see. */
  paths: string[];
}

const SYSTEM = ['/usr', '/bin', '/sbin', '/lib', '/lib32', '/lib64', '/nix/store'];
const SYSTEM_PATH = ['/usr/local/bin', '/usr/bin', '/bin', '/usr/local/sbin', '/usr/sbin', '/sbin'];
const MODULES = `${sep}node_modules${sep}`;

const existing = (paths: string[]): string[] => [
  ...new Set(paths.filter(existsSync).map((path) => realpathSync(path))),
];

/** The user's home, the data folder and the workspace, and the benchmark's own `paths`. */
export function hiddenPaths(paths: string[]): string[] {
  // A service account's home may be `/` or /usr/sbin, which hold nothing of its own.
  return existing([homedir(), dataFolder(), workspaceRoot(), ...paths]).filter(
    (path) => !['/', '/usr', ...SYSTEM_PATH].includes(path),
  );
}

/** The folders under `sandbox: programs:` in the settings, such as a Python environment. */
function configuredPrograms(hidden: string[]): string[] {
  return loadSettings().sandbox.programs.map((given) => {
    const path = resolve(workspaceRoot(), given.replace(/^~(?=\/|$)/, homedir()));
    const refuse = (reason: string): SkillgaugeError =>
      new SkillgaugeError('invalid', `skillgauge.yaml lists ${given} under "sandbox: programs:", but ${reason}.`);
    if (!existsSync(path)) throw refuse('it does not exist');
    const exposed = hidden.find((secret) => isWithin(secret, realpathSync(path)));
    if (exposed) throw refuse(`trials would then see ${exposed}. List the folder of the program alone`);
    return realpathSync(path);
  });
}

/** The system's programs, the Node that runs Skillgauge with its npm, and `programs`. */
export function visibilityOf(hidden: string[], programs: string[]): Visibility {
  const userPath = (process.env.PATH ?? '').split(delimiter).filter(isAbsolute);
  const installed = userPath.flatMap((folder) => /^\/opt\/[^/]+/.exec(folder) ?? []);
  const system = [...SYSTEM.filter(existsSync), ...existing(installed)].filter((path) => !hidden.includes(path));
  const configured = configuredPrograms(hidden);
  const isShown = (path: string): boolean =>
    system.some((folder) => isWithin(path, folder)) && !hidden.some((secret) => isWithin(path, secret));
  const node = existing([process.execPath, join(dirname(process.execPath), '../lib/node_modules/npm')]);
  const shown = [...new Set([...node, ...configured, ...programs])].filter((path) => !isShown(path));
  return {
    system,
    hidden: hidden.filter(
      (path) =>
        !hidden.some(
          (other) => other !== path && isBelow(path, other) && system.some((folder) => isBelow(other, folder)),
        ),
    ),
    programs: shown.filter((path) => !shown.some((other) => other !== path && isBelow(path, other))),
    path: [
      ...new Set([
        ...existing(configured.map((folder) => join(folder, 'bin'))),
        ...userPath.filter(isShown),
        ...SYSTEM_PATH,
      ]),
    ],
  };
}

/** The `node_modules` that this one's packages are links into, as those of a checkout are into the work tree's. */
function linkedPackages(modules: string): string[] {
  if (!existsSync(modules)) return [];
  const inside = (folder: string): string[] => readdirSync(folder).map((name) => join(folder, name));
  const packages = inside(modules).flatMap((path) => (basename(path).startsWith('@') ? inside(path) : path));
  return existing(packages).flatMap((path) => (path.includes(MODULES) ? modulesAround(path) : []));
}

function modulesAround(file: string): string {
  return file.slice(0, file.indexOf(MODULES) + MODULES.length - 1);
}

/** Every `node_modules` that an import from this file may be found in, and the `package.json` that governs it. */
function packagesAbove(file: string): string[] {
  const folder = dirname(file);
  const own = [
    join(folder, 'node_modules'),
    join(folder, 'package.json'),
    ...linkedPackages(join(folder, 'node_modules')),
  ];
  return folder === file || folder === homedir() ? [] : [...existing(own), ...packagesAbove(folder)];
}

/** A script of the project comes with its own folder, unless that holds something hidden. */
function pathsFor(file: string, isOnPath: boolean, hidden: string[]): string[] {
  if (file.includes(MODULES)) return [modulesAround(file)];
  if (isOnPath) return [file];
  const folder = dirname(file);
  const isInProject = hidden.some((path) => path !== realpathSync(homedir()) && isBelow(folder, path));
  const isClear = isInProject && !hidden.some((path) => isWithin(path, folder));
  return [isClear ? folder : file, ...packagesAbove(file)];
}

const SCRIPT = /\.(?:[cm]?[jt]s|py|rb|pl|php|sh|bash|jar)$/;

/** Finds a command's program on the `PATH` or from `folder`, and its scripts from `folder`. Null if there is none. */
export function locateProgram([name = '', ...args]: string[], folder: string, hidden: string[]): Program | null {
  const isOnPath = !name.includes('/');
  const fileAt = (path: string): string | null =>
    existsSync(resolve(folder, path)) && statSync(resolve(folder, path)).isFile()
      ? realpathSync(resolve(folder, path))
      : null;
  const scripts = args.map((arg) => (SCRIPT.test(arg) ? fileAt(arg) : null));
  const rest = args.map((arg, index) => scripts[index] ?? arg);
  const paths = scripts.flatMap((script) => (script ? pathsFor(script, false, hidden) : []));
  // An interpreter is the trial's own: the user's may be a shim that needs their home folder.
  const own = isOnPath && which.sync(name, { path: visibilityOf(hidden, []).path.join(delimiter), nothrow: true });
  const found = isOnPath ? which.sync(name, { nothrow: true }) : name;
  if (name === 'node' || (own && (found === null || /^(?:python|ruby|perl|php|java)[\d.]*$|^(?:ba)?sh$/.test(name)))) {
    return { command: [name, ...rest], paths };
  }
  const program = found && fileAt(found);
  if (!program) return null;
  return {
    command: [found === own ? own : program, ...rest],
    paths: [...pathsFor(program, isOnPath, hidden), ...paths],
  };
}
