import { createHash, randomUUID } from 'node:crypto';
import { readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { dataFolder } from '@/adapters/env';
import type { ServerAccess } from '@/adapters/server/call-server';
import { type Actor, LOCAL_ACTOR } from '@/core/access/actor';
import { type GatewayBudgets, gatewayBudgetsSchema, isStopped, NO_BUDGETS } from '@/core/gateway/stopping-budget';
import { tryParseJson } from '@/core/json';
import { makePrivateFolder, unlessMissing } from './segment-files';

const REFUSED = 'refused';

function digest(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 16);
}

/** 0.1.0 kept all calls for a server in a folder of this name, whatever their key. */
function serverName(server: string): string {
  return `server-${digest(new URL(server).href.replace(/\/+$/, ''))}`;
}

/** A folder for each server and key, so that what was meant for one server or team never goes to another. */
export function spoolRoot(access?: ServerAccess): string {
  return join(dataFolder(), 'spool', access ? `${serverName(access.server)}-${digest(access.key)}` : 'database');
}

/** The spool roots of gateways that send to a server (`proxy --server`), and not to the database. */
export async function serverSpoolRoots(): Promise<string[]> {
  const folder = join(dataFolder(), 'spool');
  const names = await readdir(folder).catch(() => []);
  return names.filter((name) => name.startsWith('server-')).map((name) => join(folder, name));
}

/** Where the server's answers about a root's API key are saved, each as the name of an empty folder. */
function answersFolder(root: string): string {
  return join(dataFolder(), 'spool', 'keys', basename(root));
}

/**
 * Saves which team an API key belongs to, or with null that the server refused it. Whether it is an admin's key is
 * saved too, since an admin's calls may name any team.
 */
export async function noteKeyOwner(access: ServerAccess, owner: Actor | null): Promise<void> {
  const name = owner ? digest(JSON.stringify([owner.team, owner.admin])) : REFUSED;
  await makePrivateFolder(join(answersFolder(spoolRoot(access)), name));
}

/** A key that was accepted once and has been revoked since keeps its owner. */
async function keyOwner(root: string): Promise<string | undefined> {
  const answers = (await unlessMissing(readdir(answersFolder(root)))) ?? [];
  return answers.find((answer) => answer !== REFUSED) ?? answers[0];
}

/**
 * The spool roots of other API keys for the same server. This key also delivers the calls in the `inherited` roots,
 * whose key was of the same team or of none, as a mistyped key is. It leaves the `foreign` roots alone.
 */
export async function otherSpoolRoots(access: ServerAccess): Promise<{ inherited: string[]; foreign: string[] }> {
  const [own, name] = [spoolRoot(access), serverName(access.server)];
  const roots = { inherited: [] as string[], foreign: [] as string[] };
  for (const root of await serverSpoolRoots()) {
    if (root === own || !basename(root).startsWith(name)) continue;
    const owner = await keyOwner(root);
    const isTeamless = basename(root) === name || owner === REFUSED;
    const isSameTeam = owner !== undefined && owner === (await keyOwner(own));
    roots[isTeamless || isSameTeam ? 'inherited' : 'foreign'].push(root);
  }
  return roots;
}

/**
 * The teams that store usage and no content. `team` is the key's own, to which a call goes if it names no team or the
 * key is not an admin's.
 */
export type UsageOnly = Pick<Actor, 'team' | 'admin'> & { usage_only: string[] };

function usageOnlyPath(access: ServerAccess | undefined): string {
  return join(dataFolder(), 'spool', 'usage-only', `${basename(spoolRoot(access))}.json`);
}

/**
 * The last answer of the database or server. It is kept on disk, so it still applies in an outage and after a restart.
 */
export async function readUsageOnly(access: ServerAccess | undefined): Promise<UsageOnly> {
  const noted = tryParseJson((await unlessMissing(readFile(usageOnlyPath(access), 'utf8'))) ?? '');
  return (noted as UsageOnly | undefined) ?? { team: LOCAL_ACTOR.team, admin: true, usage_only: [] };
}

/** It never throws, since a full disk must not keep the spool from being emptied. */
async function saveNote(path: string, note: object): Promise<void> {
  const draft = `${path}.${randomUUID()}`;
  try {
    await makePrivateFolder(dirname(path));
    await writeFile(draft, JSON.stringify(note), { mode: 0o600 });
    await rename(draft, path);
  } catch {
    await rm(draft, { force: true }).catch(() => {});
  }
}

/** Saves that answer. */
export async function noteUsageOnly(
  access: ServerAccess | undefined,
  { team, admin, usage_only }: UsageOnly,
): Promise<void> {
  const saved = await readUsageOnly(access).catch(() => null);
  if (JSON.stringify(saved?.usage_only) !== JSON.stringify(usage_only))
    await saveNote(usageOnlyPath(access), { team, admin, usage_only });
}

function budgetsPath(access: ServerAccess | undefined): string {
  return join(dataFolder(), 'spool', 'budgets', `${basename(spoolRoot(access))}.json`);
}

/** The budgets that were last known to stop a team, so that a restart in an outage lifts none. */
export async function readBudgets(access: ServerAccess | undefined): Promise<GatewayBudgets> {
  const noted = tryParseJson(await readFile(budgetsPath(access), 'utf8').catch(() => ''));
  return noted === undefined ? NO_BUDGETS : (gatewayBudgetsSchema.safeParse(noted).data ?? NO_BUDGETS);
}

export async function noteBudgets(access: ServerAccess | undefined, budgets: GatewayBudgets): Promise<void> {
  const items = budgets.items.filter(isStopped);
  const note = items.length > 0 ? { ...budgets, items } : NO_BUDGETS;
  if (!isDeepStrictEqual(await readBudgets(access), note)) await saveNote(budgetsPath(access), note);
}
