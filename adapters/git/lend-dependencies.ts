// A checkout has only what is committed. It borrows installed packages from the work tree, but never the work tree's
// own code: wherever an installation points at that, the borrowed one points into the checkout. Build output is not lent.

import { constants, existsSync } from 'node:fs';
import { copyFile, cp, mkdir, readdir, readFile, readlink, realpath, stat, symlink, writeFile } from 'node:fs/promises';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { isWithin } from '@/adapters/files/containment';
import { asObject, type JsonObject, tryParseJson } from '@/core/json';
import { textOf } from '@/core/skills/skill-file';
import type { Checkout } from './checkout';
import { gitList } from './run-git';

/** Git-ignored settings and data that a program may need. They are copied, since it may write to them. */
const LOCAL_FILE = /^\.env(\.|$)|^\.npmrc$|\.(env|db|db-wal|sqlite3?|duckdb|csv|parquet|pem|key|crt)$/i;

/** The files of a virtual environment that hold paths: its scripts, and what an editable install leaves. */
const HOLDS_PATHS = /^(bin|Scripts)[/\\]|\.(pth|egg-link)$|__editable__[^/\\]*\.py$|direct_url\.json$/;
const LARGEST_SCRIPT = 100_000;

async function readObject(file: string): Promise<JsonObject> {
  return asObject(tryParseJson(await readFile(file, 'utf8').catch(() => '')));
}

async function dependenciesOf(folder: string): Promise<JsonObject> {
  const manifest = await readObject(join(folder, 'package.json'));
  const lists = Object.entries(manifest).filter(([key]) => /dependencies$/i.test(key));
  return Object.assign({}, ...lists.map(([, list]) => asObject(list)));
}

/** Such as `zod` and `@scope/name`. Of the dot-folders, which are caches and generated code, none is a package. */
async function packagesIn(modules: string): Promise<string[]> {
  const names = (await readdir(modules)).filter((name) => !name.startsWith('.'));
  const scoped = names.map(async (name) =>
    name.startsWith('@') ? (await readdir(join(modules, name))).map((inner) => `${name}/${inner}`) : name,
  );
  return (await Promise.all(scoped)).flat();
}

async function link(target: string, path: string): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await symlink(target, path, 'junction');
}

async function lendNodeModules(root: string, modules: string, { place }: Checkout): Promise<void> {
  const [copy, declared] = [place(modules), await dependenciesOf(place(dirname(modules)))];
  const installed = new Map<string, string>();
  const own = new Set<string>();
  for (const name of await packagesIn(modules)) {
    const path = join(modules, name);
    // Some package managers install a `file:` dependency as a copy, and others as a link.
    const source = /^(?:file|link|portal):(.+)/.exec(String(declared[name]))?.[1];
    const named = source === undefined ? null : resolve(dirname(modules), source);
    const real =
      named && existsSync(join(place(named), 'package.json')) ? named : await realpath(path).catch(() => null);
    if (real === null) continue;
    if (isWithin(real, root) && !relative(root, real).split(sep).includes('node_modules')) {
      own.add(name);
      await link(place(real), join(copy, name));
    } else installed.set(name, real);
  }

  // Through a link, a package would find its dependencies in the work tree. So one that needs the repository's is copied.
  for (let known = 0; known < own.size; ) {
    known = own.size;
    for (const [name, real] of installed) {
      if (!Object.keys(await dependenciesOf(real)).some((needed) => own.has(needed))) continue;
      await cp(real, join(copy, name), { recursive: true, verbatimSymlinks: true });
      own.add(name);
      installed.delete(name);
    }
  }
  for (const [name, real] of installed) await link(real, join(copy, name));

  // Commands are relative links or scripts, so as they are they lead to the packages beside them.
  const commands = join(modules, '.bin');
  if (existsSync(commands)) await cp(commands, place(commands), { recursive: true, verbatimSymlinks: true });
}

/** The files of what `pip install .` copied from the work tree. */
async function copiedFrom(root: string, paths: string[]): Promise<Set<string>> {
  const files = new Set<string>();
  for (const path of paths.filter((one) => basename(one) === 'direct_url.json')) {
    const { url, dir_info } = await readObject(path);
    if (!dir_info || asObject(dir_info).editable || !`${url}/`.startsWith(`${pathToFileURL(root).href}/`)) continue;
    for (const line of (await readFile(join(dirname(path), 'RECORD'), 'utf8').catch(() => '')).split('\n')) {
      files.add(resolve(path, '../..', line.split(',', 1)[0] ?? ''));
    }
  }
  return files;
}

/** Each file is linked and each folder is new, so that a tool that installs or removes packages changes only the checkout. */
async function lendVirtualEnvironment(root: string, folder: string, { place, rewrite }: Checkout): Promise<void> {
  const entries = (await readdir(folder, { recursive: true, withFileTypes: true })).filter((one) => !one.isDirectory());
  const paths = entries.map(({ parentPath, name }) => join(parentPath, name));
  const ownCode = await copiedFrom(root, paths);
  const made = new Set<string>();
  for (const [index, path] of paths.entries()) {
    if (ownCode.has(path) || path.includes(`${sep}__pycache__${sep}`)) continue;
    if (!made.has(dirname(path))) await mkdir(place(dirname(path)), { recursive: true });
    made.add(dirname(path));
    if (entries[index]?.isSymbolicLink()) await symlink(rewrite(await readlink(path)), place(path));
    else {
      const stats = HOLDS_PATHS.test(relative(folder, path)) ? await stat(path) : null;
      const text = stats && stats.size < LARGEST_SCRIPT ? textOf(await readFile(path)) : null;
      await (text === null ? symlink(path, place(path)) : writeFile(place(path), rewrite(text), { mode: stats?.mode }));
    }
  }
}

/** Gives a checkout the packages, settings and data files that the work tree at `root` has and git does not. */
export async function lendDependencies(root: string, checkout: Checkout): Promise<void> {
  const list = async (...flags: string[]): Promise<string[]> =>
    (await gitList(root, ['ls-files', '-z', '--others', '--directory', ...flags]))
      .map((path) => resolve(root, path))
      .filter(
        (path) => existsSync(path) && !existsSync(checkout.place(path)) && existsSync(checkout.place(dirname(path))),
      );

  for (const path of await list()) {
    if (basename(path) === 'node_modules') await lendNodeModules(root, path, checkout);
    else if (existsSync(join(path, 'pyvenv.cfg'))) await lendVirtualEnvironment(root, path, checkout);
  }
  for (const path of await list('--ignored', '--exclude-standard')) {
    if (LOCAL_FILE.test(basename(path)) && (await stat(path)).isFile()) {
      await copyFile(path, checkout.place(path), constants.COPYFILE_FICLONE);
    }
  }
}
