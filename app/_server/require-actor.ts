import { headers } from 'next/headers';
import { redirect } from 'next/navigation';
import { cache } from 'react';
import type { Actor } from '@/core/access/actor';
import { authenticateSession } from '@/services/access/sessions';

/** Looked up once a request, however many components ask. */
export const currentActor: () => Promise<Actor | null> = cache(async () => authenticateSession(await headers()));

/** The first line of every page and server action. A layout cannot stand in for it: pages render without theirs. */
export async function requireActor(): Promise<Actor> {
  return (await currentActor()) ?? redirect('/sign-in');
}
