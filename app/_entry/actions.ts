'use server';

import { headers } from 'next/headers';
import { redirect } from 'next/navigation';
import { attempt } from '@/app/_server/outcomes';
import { keepSession } from '@/app/_server/session-cookies';
import { returnPath } from '@/core/access/return-path';
import type { SessionCookies } from '@/services/access/sessions';
import { signInWithPassword } from '@/services/access/sign-in';
import { acceptInvitation } from '@/services/people/accept-invitation';
import { resetPassword } from '@/services/people/reset-password';
import type { Refusal } from './entry-form';

async function enter(
  form: FormData,
  start: (fields: Record<string, string>) => Promise<SessionCookies>,
): Promise<Refusal> {
  const fields = Object.fromEntries([...form].map(([name, value]) => [name, String(value)]));
  const { error } = await attempt(keepSession(start(fields)));
  if (error === undefined) redirect(returnPath(fields.next));
  return { error, email: fields.email, name: fields.name };
}

export async function signIn(_: Refusal, form: FormData): Promise<Refusal> {
  return enter(form, async (fields) => signInWithPassword(fields, await headers()));
}

export async function join(_: Refusal, form: FormData): Promise<Refusal> {
  return enter(form, async ({ token = '', ...fields }) => acceptInvitation(token, fields, await headers()));
}

export async function choosePassword(_: Refusal, form: FormData): Promise<Refusal> {
  return enter(form, ({ token = '', ...fields }) => resetPassword(token, fields));
}
