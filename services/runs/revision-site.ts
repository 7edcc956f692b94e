import { existsSync, realpathSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { join, relative, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import which from 'which';
import { z } from 'zod';
import { destination, isBelow, isWithin } from '@/adapters/files/containment';
import { type Checkout, checkOut } from '@/adapters/git/checkout';
import { commitTree } from '@/adapters/git/commit-tree';
import { repositoryRoot, resolveRef } from '@/adapters/git/read-at-ref';
import { holdsCodeOf, ignoresAny } from '@/adapters/git/work-tree-state';
import { isStoodInFor } from '@/core/benchmarks/plan-tools';
import { type Connector, envOf, mapTexts, type Registry } from '@/core/connectors/connector';
import { fillVariables } from '@/core/connectors/variables';
import { isSkillgaugeError, SkillgaugeError } from '@/core/errors';
import type { Revision } from '@/core/runs/run';
import { SETTINGS_FILE, settingsSchema } from '@/core/settings/settings';
import { readYaml } from '@/core/yaml/read-yaml';
import type { RunSite } from './run-site';

interface LocalProgram {
  /** The command and its arguments. */
  words: string[];
  cwd: string;
}

function programsOf({ benchmark, folder, workspace, connectors }: RunSite): LocalProgram[] {
  const mocks = [...benchmark.mocks, ...benchmark.prompts.flatMap((prompt) => prompt.mocks)];
  const servers = benchmark.connectors.flatMap(({ name, connector }) => {
    const { command, args = [], cwd = '.' } = connector ?? connectors[name] ?? {};
    if (command === undefined || isStoodInFor(name, mocks)) return [];
    return { words: [command, ...args], cwd: resolve(connector ? folder : workspace, cwd) };
  });
  return typeof benchmark.agent === 'object' ? [...servers, { words: benchmark.agent.command, cwd: folder }] : servers;
}

/** The work tree around a path, if its repository has the commit. */
async function repositoryWith(commit: string, path: string): Promise<string | null> {
  const root = await repositoryRoot(path).catch(() => null);
  return root !== null && (await resolveRef(root, commit)) !== null ? root : null;
}

/** A worker may keep a clone of its own, away from the folder of whoever queued the run. The site then names one clone. */
async function locate(commit: string, site: RunSite): Promise<{ root: string | null; here: RunSite }> {
  const [own, workers] = await Promise.all([site.folder, site.workspace].map((path) => repositoryWith(commit, path)));
  if (!own || !workers || own === workers) return { root: own ?? workers ?? null, here: site };
  return { root: own, here: { ...site, workspace: join(own, relative(workers, await realpath(site.workspace))) } };
}

/** A connector that the commit's settings lack was defined on this machine alone, and keeps that definition. */
async function connectorsAt(root: string, { commit, ref = commit }: Revision, site: RunSite): Promise<Registry> {
  const tree = commitTree(root, commit, ref);
  const file = await tree.find(join(site.workspace, SETTINGS_FILE));
  if (file === null || site.benchmark.connectors.every(({ connector }) => connector)) return site.connectors;
  const text = new TextDecoder().decode(await tree.read(file));
  const schema = z.object({ connectors: settingsSchema.shape.connectors });
  return { ...site.connectors, ...readYaml(text, SETTINGS_FILE + tree.suffix, schema).connectors };
}

/** Whether a benchmark at a git ref has a program, or a connector that the workspace has since defined otherwise. */
export async function needsRevision(revision: Revision, site: RunSite): Promise<boolean> {
  const connectors = await connectorsAt(await repositoryRoot(site.folder), revision, site);
  const isRedefined = site.benchmark.connectors.some(
    ({ name, connector }) => !connector && !isDeepStrictEqual(connectors[name], site.connectors[name]),
  );
  return isRedefined || programsOf({ ...site, connectors }).length > 0;
}

/** The work tree's commit, if that holds the site's programs. It does not where they are edited, or are build output. */
export async function headRevision(site: RunSite): Promise<Revision | undefined> {
  const programs = programsOf(site);
  const commit = programs.length > 0 && (await resolveRef(site.folder, 'HEAD').catch(() => null));
  if (!commit) return undefined;
  const root = await repositoryRoot(site.folder);
  const named = programs
    .flatMap(({ words, cwd }) => words.map((word) => resolve(cwd, fillVariables(word, site.env))))
    .flatMap((path) => (existsSync(path) ? realpathSync(path) : []))
    .filter((path) => isBelow(path, root) && !path.includes('node_modules'));
  return (await holdsCodeOf(root, commit)) && !(await ignoresAny(root, named)) ? { commit } : undefined;
}

/** The other ways in which this process's paths spell the work tree, through links. */
async function aliasesOf(root: string, paths: string[]): Promise<string[]> {
  const aliases = paths.map(async (path) => {
    const alias = resolve(path, relative(await destination(path), root));
    return (await destination(alias)) === root ? alias : [];
  });
  return (await Promise.all(aliases)).flat();
}

/** The same site with every way into the work tree leading into the checkout. */
async function moveInto({ place, rewrite }: Checkout, root: string, site: RunSite): Promise<RunSite> {
  const [folder, workspace] = await Promise.all([destination(site.folder), destination(site.workspace)]);
  const path = rewrite(site.env.PATH ?? '');
  const moved = (real: string): string => (isWithin(real, root) ? place(real) : real);

  /** `cwd` is where the program would start in the work tree. A link or a relative path can lead in from outside. */
  function moveWord(word: string, cwd: string, isCommand: boolean): string {
    const isOnPath = isCommand && !word.includes('/');
    const file = isOnPath ? which.sync(word, { path, nothrow: true }) : resolve(cwd, word);
    if (file === null || !existsSync(file)) return rewrite(word);
    if (isBelow(file, root)) return isWithin(cwd, root) ? rewrite(word) : place(file);
    return isBelow(realpathSync(file), root) ? place(realpathSync(file)) : rewrite(word);
  }

  function moveConnector(connector: Connector, home: string): Connector {
    const { command, args = [], cwd = '.', per_trial } = connector;
    if (command === undefined) return connector;
    const start = resolve(home, fillVariables(cwd, site.env));
    const search: Record<string, string> = path === site.env.PATH || per_trial ? {} : { PATH: path };
    return {
      ...connector,
      command: moveWord(command, start, true),
      args: args.map((arg) => moveWord(arg, start, false)),
      cwd: existsSync(start) ? moved(realpathSync(start)) : rewrite(cwd),
      env: { ...search, ...mapTexts(envOf(connector), (_, text) => rewrite(text)) },
    };
  }

  const { agent, connectors } = site.benchmark;
  const benchmark = {
    ...site.benchmark,
    agent:
      typeof agent === 'object'
        ? { command: agent.command.map((word, index) => moveWord(word, folder, index === 0)) }
        : agent,
    connectors: connectors.map(({ name, connector }) => ({
      name,
      connector: connector && moveConnector(connector, folder),
    })),
  };
  return {
    benchmark,
    folder: moved(folder),
    workspace: moved(workspace),
    connectors: Object.fromEntries(
      Object.entries(site.connectors).map(([name, one]) => [name, moveConnector(one, workspace)]),
    ),
    env: Object.fromEntries(Object.entries(site.env).map(([name, value]) => [name, value && rewrite(value)])),
  };
}

/** See `withSite`. `given` is the site in the work tree. */
export async function withSiteAt<Result>(
  revision: Revision,
  given: RunSite,
  use: (site: RunSite) => Promise<Result>,
): Promise<Result> {
  const { commit, ref } = revision;
  const { root, here } = await locate(commit, given);
  if (ref === undefined && (root === null || (await holdsCodeOf(root, commit)))) return use(given);
  const side = ref === undefined ? `The run of commit ${commit.slice(0, 8)}` : `The baseline at ${ref}`;
  if (root === null) {
    const reason = `no repository on this machine has its commit, ${commit}. Fetch it into the workspace.`;
    throw new SkillgaugeError('not_found', `${side} cannot start: ${reason}`);
  }
  const site = { ...here, connectors: await connectorsAt(root, revision, here) };
  if (programsOf(site).length === 0) return use(site);

  const checkout = await checkOut(
    root,
    commit,
    await aliasesOf(root, [here.folder, here.workspace, here.env.PWD ?? root]),
  );
  try {
    return await use(await moveInto(checkout, root, site));
  } catch (error) {
    if (!isSkillgaugeError(error) || !['unavailable', 'not_found', 'invalid'].includes(error.code)) throw error;
    const cause = error.message.replaceAll(checkout.place(root), '<checkout>');
    const hint =
      'It runs from a checkout of that commit, which has the installed packages but no other git-ignored code. ' +
      'If a program needs build output, have its command build it.';
    throw new SkillgaugeError(error.code, `${side} cannot start. ${cause}\n${hint}`, { cause: error });
  } finally {
    await checkout.remove();
  }
}
