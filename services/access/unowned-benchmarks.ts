import { resolve } from 'node:path';
import { and, eq, exists, inArray, ne, or, type SQL } from 'drizzle-orm';
import { workspaceRoot } from '@/adapters/env';
import { readBenchmarkFile } from '@/adapters/files/benchmark-file';
import { placeInWorkspace, realPlace } from '@/adapters/files/file-owners';
import { loadSettings } from '@/adapters/files/workspace';
import { findBenchmarkFiles } from '@/adapters/files/workspace-benchmarks';
import { type Actor, DEFAULT_TEAM, type Role } from '@/core/access/actor';
import type { Benchmark } from '@/core/benchmarks/benchmark';
import { SkillgaugeError } from '@/core/errors';
import { db } from '@/db/client';
import { apiKeys } from '@/db/schema/api-keys';
import { memberships } from '@/db/schema/memberships';
import { teams } from '@/db/schema/teams';
import { users } from '@/db/schema/users';
import { may } from '@/services/authorize';
import { declaredTeam, ownerOf, ownersOf } from './file-owners';
import { ownerAdvice } from './ownership';

/** Holds for a team that has a person, or a key with one of these roles. Server admins do not count. */
function hasOwn(roles: Role[]): SQL | undefined {
  const people = db()
    .select()
    .from(memberships)
    .innerJoin(users, eq(users.id, memberships.user_id))
    .where(and(eq(memberships.team, teams.name), eq(users.admin, false), eq(users.group_admin, false)));
  const keys = db()
    .select()
    .from(apiKeys)
    .where(and(eq(apiKeys.team, teams.name), inArray(apiKeys.role, roles)));
  return or(exists(people), exists(keys));
}

/** The teams that share this server. `default` is created automatically, so it counts only once it has people or keys. */
export async function teamsOnServer(): Promise<string[]> {
  const counts = or(ne(teams.name, DEFAULT_TEAM), hasOwn(['ingest', 'viewer', 'member']));
  return (await db().select({ name: teams.name }).from(teams).where(counts)).map(({ name }) => name);
}

/** Who a team's schedule acts as. It has a member's rights, unless server admins alone can see the team. */
export async function scheduleActor(team: string): Promise<Actor> {
  const hasReaders = (await db().$count(teams, and(eq(teams.name, team), hasOwn(['viewer', 'member'])))) > 0;
  return { kind: 'local', name: 'schedule', team, admin: !hasReaders, roles: { [team]: 'member' } };
}

/** What no team owns is anybody's only on a server with one team. Elsewhere it takes a member of them all. */
export async function mayUseUnowned(actor: Actor): Promise<boolean> {
  if (actor.admin) return true;
  const declared = await Promise.all(Object.keys(loadSettings().teams).map(declaredTeam));
  return [...(await teamsOnServer()), ...declared].every((team) => may(actor, 'change', team));
}

/** Whether its trials reach anything through the server besides a model. */
function reachesOut({ skills, connectors, allow_hosts }: Benchmark): boolean {
  return skills.some(({ env }) => env.length > 0) || connectors.length > 0 || allow_hosts.length > 0;
}

/** `paths` are the benchmark's file and then its skills, since a benchmark goes with a skill that has an owner. */
export async function assertMayRun(actor: Actor, team: string, benchmark: Benchmark, paths: string[]): Promise<void> {
  if (!reachesOut(benchmark) || (await mayUseUnowned(actor))) return;
  if ((await ownersOf(paths)).some((owner) => owner !== null)) return;
  const shown = await placeInWorkspace(paths[0] ?? '');
  throw new SkillgaugeError(
    'forbidden',
    `No team owns ${shown}, and it uses the server's variables, connectors or network, so "${team}" may not use it. ` +
      `A server admin can ${ownerAdvice(team, shown)}`,
  );
}

/** Whoever writes a skill's text steers the model that later runs it, with all that its benchmark reaches. */
export async function assertMaySteer(actor: Actor, team: string, skillFile: string, whole: string): Promise<void> {
  if ((await mayUseUnowned(actor)) || (await ownerOf(skillFile)) !== null) return;
  const place = await realPlace(skillFile);
  for (const { path } of await findBenchmarkFiles()) {
    const source = await readBenchmarkFile(resolve(workspaceRoot(), path)).catch(() => null);
    if (!source || !reachesOut(source.benchmark)) continue;
    const skills = source.skills.map((skill) => skill.path);
    if (!(await Promise.all(skills.map(realPlace))).includes(place)) continue;
    if ((await ownersOf([path, ...skills])).find((owner) => owner !== null) === team) continue;
    const shown = await placeInWorkspace(whole);
    throw new SkillgaugeError(
      'forbidden',
      `No team owns ${shown}, and a benchmark runs it with the server's variables, connectors or network, so "${team}" ` +
        `may not rewrite it. Ask a server admin to, or ${ownerAdvice(team, shown)}`,
    );
  }
}
