import { cookies, headers } from 'next/headers';
import { redirect } from 'next/navigation';
import { cache } from 'react';
import type { Actor } from '@/core/access/actor';
import { PATH_HEADER } from '@/core/access/request-headers';
import { returnPath } from '@/core/access/return-path';
import { mayAnywhere } from '@/services/access/authorize';
import { authenticateSession } from '@/services/access/sessions';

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

/** The first line of every page and server action. A layout cannot stand in for it: pages render without theirs. */
export async function requireActor(): Promise<Actor> {
  const actor = await requirePerson();
  return mayAnywhere(actor, 'read') ? actor : redirect('/no-team');
}
