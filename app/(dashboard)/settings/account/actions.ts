'use server';

import { headers } from 'next/headers';
import { attempt, change } from '@/app/_server/outcomes';
import { requirePerson } from '@/app/_server/require-actor';
import { keepSession } from '@/app/_server/session-cookies';
import type { ActionResult } from '@/components/ui/use-action';
import type { ApiKey } from '@/core/access/api-key';
import { createPersonalKey, revokePersonalKey } from '@/services/access/keys';
import { changePassword, claimAccount, saveProfile } from '@/services/people/own-account';

export async function editProfile(fields: object): Promise<ActionResult<void>> {
  return change(saveProfile(await requirePerson(), fields));
}

export async function replacePassword(fields: object): Promise<ActionResult<void>> {
  return attempt(keepSession(changePassword(await requirePerson(), fields, await headers())));
}

export async function setCredentials(fields: object): Promise<ActionResult<void>> {
  return attempt(keepSession(claimAccount(await requirePerson(), fields)));
}

export async function addPersonalKey(team: string, name: string): Promise<ActionResult<ApiKey & { key: string }>> {
  return change(createPersonalKey(await requirePerson(), { team, name }));
}

export async function deletePersonalKey(id: string): Promise<ActionResult<ApiKey>> {
  return change(revokePersonalKey(await requirePerson(), id));
}
