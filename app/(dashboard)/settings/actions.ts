'use server';

import { attempt, change } from '@/app/_server/outcomes';
import { requireActor } from '@/app/_server/require-actor';
import type { ActionResult } from '@/components/ui/use-action';
import type { Role } from '@/core/access/actor';
import type { ApiKey } from '@/core/access/api-key';
import type { Repricing, RepricingRequest } from '@/core/costs/repricing';
import { createKey, revokeKey } from '@/services/access/keys';
import { removePrice, repriceCaptures, setPrice } from '@/services/prices/change-price';
import type { Team } from '@/services/teams/list-teams';
import { setKeepContent } from '@/services/teams/set-keep-content';

export async function savePrice(
  model: string,
  price: object,
): Promise<ActionResult<{ model: string; repriced: number }>> {
  return change(setPrice(await requireActor(), model, price));
}

export async function reprice(request: RepricingRequest): Promise<ActionResult<Repricing>> {
  return (request.confirm ? change : attempt)(repriceCaptures(await requireActor(), request));
}

export async function deletePrice(model: string): Promise<ActionResult<void>> {
  return change(removePrice(await requireActor(), model));
}

export async function keepContent(team: string, keep: boolean): Promise<ActionResult<Team>> {
  return change(setKeepContent(await requireActor(), team, keep));
}

export async function addKey(
  team: string,
  role: Role,
  name: string,
  user?: string,
): Promise<ActionResult<{ key: string }>> {
  return change(createKey(await requireActor(), { team, role, name, user }));
}

export async function deleteKey(id: string): Promise<ActionResult<ApiKey>> {
  return change(revokeKey(await requireActor(), id));
}
