'use server';

import { change } from '@/app/_server/outcomes';
import { requireActor } from '@/app/_server/require-actor';
import type { ActionResult } from '@/components/ui/use-action';
import { type Removal, setSkillRemoved } from '@/services/skills/remove-skill';

export async function setRemoved(name: string, team: string, removed: boolean): Promise<ActionResult<Removal>> {
  const wanted = { name: String(name), team: String(team), removed: removed === true };
  return change(setSkillRemoved(await requireActor(), wanted));
}
