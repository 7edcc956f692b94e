import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import which from 'which';
import { dataFolder, workspaceRoot } from '@/adapters/env';
import { isBelow, isWithin } from '@/adapters/files/containment';
import { DOTENV_FILE, providerKeyIn } from '@/adapters/models/provider-keys';
import { basePython, type Link, listedPrograms, locationVariables, usualPlaces } from './user-programs';

/** What a trial may read of this machine. Each path is at the same place inside the sandbox. */
export interface Visibility {
  system: string[];
  /** What stays out of sight even if it lies in one of `system`. */
  hidden: string[];
  /** Shown in spite of `hidden`. None of them contains a hidden path. */
  programs: string[];
  /** Files in `programs` that cannot be read, since they hold a provider's key. */
  masked: string[];
  /** The trial's `PATH`. */
  path: string[];
  /** The user's variables that say where visible programs are. */
  variables: Record<string, string>;
  /** An absolute path is another name that a program has on this machine. The rest are relative to the sandbox's root. */
  links: Link[];
}

const SYSTEM = ['/usr', '/bin', '/sbin', '/lib', '/lib32', '/lib64', '/nix/store'];
export const SYSTEM_PATH = ['/usr/local/bin', '/usr/bin', '/bin', '/usr/local/sbin', '/usr/sbin', '/sbin'];

/** With their links resolved. */
export const existing = (paths: string[]): string[] => [
  ...new Set(paths.filter(existsSync).map((path) => realpathSync(path))),
];

/** The user's home, the data folder and the workspace, and the benchmark's own `paths`. */
export function hiddenPaths(paths: string[]): string[] {
  // A service account's home may be `/` or /usr/sbin, which hold nothing of its own.
  return existing([homedir(), dataFolder(), workspaceRoot(), ...paths]).filter(
    (path) => !['/', '/usr', ...SYSTEM_PATH].includes(path),
  );
}

function keyFilesIn(path: string): string[] {
  const entries = statSync(path).isDirectory() ? readdirSync(path, { withFileTypes: true }) : [];
  return entries
    .flatMap((entry) => (entry.isFile() && DOTENV_FILE.test(entry.name) ? join(path, entry.name) : []))
    .filter((file) => providerKeyIn(readFileSync(file, 'utf8')) !== undefined);
}

/** The system's programs, the Node that runs Skillgauge with its npm, and `programs`. */
export function visibilityOf(hidden: string[], programs: string[]): Visibility {
  const userPath = (process.env.PATH ?? '').split(delimiter).filter(isAbsolute);
  const installed = userPath.flatMap((folder) => /^\/opt\/[^/]+/.exec(folder) ?? []);
  const system = [...SYSTEM.filter(existsSync), ...existing(installed)].filter((path) => !hidden.includes(path));
  const listed = listedPrograms(hidden);
  const pythons = [...listed, ...programs]
    .flatMap(basePython)
    .filter((path) => !hidden.some((secret) => isWithin(secret, realpathSync(path))));
  const named = [...listed, ...pythons, ...programs];
  const isShown = (path: string): boolean =>
    system.some((folder) => isWithin(path, folder)) && !hidden.some((secret) => isWithin(path, secret));
  const node = [process.execPath, join(dirname(process.execPath), '../lib/node_modules/npm')];
  const shown = existing([...node, ...named]).filter((path) => !isShown(path));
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
    masked: shown.flatMap(keyFilesIn),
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
