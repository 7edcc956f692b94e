import { existsSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, isAbsolute, join, resolve, sep } from 'node:path';
import which from 'which';
import { dataFolder, workspaceRoot } from '@/adapters/env';
import { isBelow, isWithin } from '@/adapters/files/containment';
import { basePython, type Link, listedPrograms, locationVariables, packagesIn, usualPlaces } from './user-programs';

/** What a trial may read of this machine. Each path is at the same place inside the sandbox. */
export interface Visibility {
  system: string[];
  /** What stays out of sight even if it lies in one of `system`. */
  hidden: string[];
  /** Shown in spite of `hidden`. None of them contains a hidden path. */
  programs: string[];
  /** The trial's `PATH`. */
  path: string[];
  /** The user's variables that say where visible programs are. */
  variables: Record<string, string>;
  /** An absolute path is another name that a program has on this machine. The rest are relative to the sandbox's root. */
  links: Link[];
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

/** The system's programs, the Node that runs Skillgauge with its npm, and `programs`. */
export function visibilityOf(hidden: string[], programs: string[]): Visibility {
  const userPath = (process.env.PATH ?? '').split(delimiter).filter(isAbsolute);
  const installed = userPath.flatMap((folder) => /^\/opt\/[^/]+/.exec(folder) ?? []);
  const system = [...SYSTEM.filter(existsSync), ...existing(installed)].filter((path) => !hidden.includes(path));
  const listed = listedPrograms(hidden);
  const named = [...listed, ...listed.flatMap(basePython)].filter(
    (path) => !hidden.some((secret) => isWithin(secret, realpathSync(path))),
  );
  const isShown = (path: string): boolean =>
    system.some((folder) => isWithin(path, folder)) && !hidden.some((secret) => isWithin(path, secret));
  const node = existing([process.execPath, join(dirname(process.execPath), '../lib/node_modules/npm')]);
  const shown = [...new Set([...node, ...existing(named), ...programs])].filter((path) => !isShown(path));
  const isVisible = (path: string): boolean => isShown(path) || shown.some((folder) => isWithin(path, folder));
  const isListed = (path: string): boolean => existing(listed).some((folder) => isWithin(path, folder));
  const aliases = named
    .filter((path) => ![...system, ...shown].some((folder) => isWithin(path, folder)))
    .map((path) => ({ path, target: realpathSync(path) }));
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
        ...existing(listed.flatMap((folder) => [join(folder, 'bin'), join(folder, '.bin')])),
        ...userPath.flatMap((folder) => (isShown(folder) ? folder : existing([folder]).filter(isListed))),
        ...SYSTEM_PATH,
      ]),
    ],
    variables: locationVariables(isVisible),
    links: [...aliases, ...usualPlaces(listed, isVisible)].sort((a, b) => a.path.length - b.path.length),
  };
}

/** The `node_modules` that this one's packages are links into, as those of a checkout are into the work tree's. */
function linkedPackages(modules: string): string[] {
  const packages = packagesIn(modules).map((name) => join(modules, name));
  return existing(packages).flatMap((path) => (path.includes(MODULES) ? modulesAround(path) : []));
}

function modulesAround(file: string): string {
  return file.slice(0, file.indexOf(MODULES) + MODULES.length - 1);
}

/** What to tell a user whose own `name` is not the one that trials get. Null if it is, or if they have none. */
export function unseenProgram(name: string, { path }: Visibility): string | null {
  const own = which.sync(name, { nothrow: true });
  if (own === null || existing(path).includes(realpathSync(dirname(own)))) return null;
  const used = which.sync(name, { path: path.join(delimiter), nothrow: true });
  // One that was listed is the user's choice.
  if (used && !SYSTEM_PATH.includes(dirname(used))) return null;
  const instead = used ? `, and use ${used} with its packages` : '';
  return `Trials cannot see ${own}${instead}. To show it, list its installation under "sandbox: programs:" in skillgauge.yaml.`;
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
