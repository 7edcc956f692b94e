'use server';

import { attempt, change } from '@/app/_server/outcomes';
import { requireActor } from '@/app/_server/require-actor';
import type { ActionResult } from '@/components/ui/use-action';
import type { Method, Routing } from '@/core/routing/routing';
import { queueCheck } from '@/services/routing/queue-check';
import { type Target, tryPrompt } from '@/services/routing/view-routing';

export async function routePrompt(target: Target, method: Method, text: string): Promise<ActionResult<Routing>> {
  return attempt(tryPrompt(await requireActor(), target, String(text), method));
}

export async function startCheck(path: string, team: string, confirm: boolean): Promise<ActionResult<string>> {
  return change(
    queueCheck(await requireActor(), { path: String(path), team: String(team), confirm: confirm === true }),
  );
}
