'use server';

import { headers } from 'next/headers';
import { redirect } from 'next/navigation';
import { endSession } from '@/services/access/sessions';

export async function signOut(): Promise<never> {
  await endSession(await headers());
  redirect('/sign-in');
}
