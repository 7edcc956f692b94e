'use server';

import { attempt, change } from '@/app/_server/outcomes';
import { requireActor } from '@/app/_server/require-actor';
import type { ActionResult } from '@/components/ui/use-action';
import type { IssuedLink } from '@/services/people/account-links';
import { changeRoles, type RoleChange } from '@/services/people/change-roles';
import { invite, type NewInvitation, revokeInvitations } from '@/services/people/invitations';
import { removePerson } from '@/services/people/remove-person';
import { createResetLink } from '@/services/people/reset-password';

export async function invitePerson(invitation: NewInvitation): Promise<ActionResult<IssuedLink>> {
  return change(invite(await requireActor(), invitation));
}

export async function revokeInvitation(id: string): Promise<ActionResult<unknown>> {
  return change(revokeInvitations(await requireActor(), id));
}

export async function saveRoles(id: string, roles: RoleChange): Promise<ActionResult<unknown>> {
  return change(changeRoles(await requireActor(), { id }, roles));
}

export async function makeResetLink(id: string): Promise<ActionResult<IssuedLink>> {
  return attempt(createResetLink(await requireActor(), { id }));
}

export async function removeAccount(id: string): Promise<ActionResult<unknown>> {
  return change(removePerson(await requireActor(), { id }));
}
