import { cookies, headers } from 'next/headers';
import { redirect } from 'next/navigation';
import { cache } from 'react';
import type { Actor } from '@/core/access/actor';
import { PATH_HEADER } from '@/core/access/request-headers';
import { returnPath } from '@/core/access/return-path';
import { authenticateSession } from '@/services/access/sessions';
import { mayAnywhere } from '@/services/authorize';
import { teamNamed } from '@/services/team-named';

/** Looked up once a request, however many components ask. Unlike `headers()`, `cookies()` has what an action just set. */
export const currentActor: () => Promise<Actor | null> = cache(async () =>
  authenticateSession(new Headers({ cookie: (await cookies()).toString() })),
);

/** For the few pages that are open to a person in no team. */
export async function requirePerson(): Promise<Actor> {
  const actor = await currentActor();
  if (actor) return actor;
  const next = returnPath((await headers()).get(PATH_HEADER));
  redirect(next === '/' ? '/sign-in' : `/sign-in?${new URLSearchParams({ next })}`);
}

/** Sends a page whose `team` is spelled in another letter case to the address with the team's own spelling. */
async function respellTeam(actor: Actor): Promise<void> {
  const asked = await headers();
  const url = new URL(returnPath(asked.get(PATH_HEADER)), 'http://here.invalid');
  const named = url.searchParams.get('team');
  if (!named || asked.has('next-action')) return;
  // A name that could mean two teams is the page's to report.
  const team = await teamNamed(actor, named).catch(() => named);
  if (team === named) return;
  url.searchParams.set('team', team);
  redirect(url.pathname + url.search);
}

/** The first line of every page and server action. A layout cannot stand in for it: pages render without theirs. */
export async function requireActor(): Promise<Actor> {
  const actor = await requirePerson();
  if (!mayAnywhere(actor, 'read')) redirect('/no-team');
  await respellTeam(actor);
  return actor;
}
