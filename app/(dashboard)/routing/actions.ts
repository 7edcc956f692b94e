'use server';

import { attempt, change } from '@/app/_server/outcomes';
import { requireActor } from '@/app/_server/require-actor';
import type { ActionResult } from '@/components/ui/use-action';
import type { Method, Routing } from '@/core/routing/routing';
import type { Estimate } from '@/core/runs/estimate';
import { estimateCheck } from '@/services/routing/estimate-check';
import { queueCheck } from '@/services/routing/queue-check';
import { type Target, tryPrompt } from '@/services/routing/view-routing';

export async function routePrompt(target: Target, method: Method, text: string): Promise<ActionResult<Routing>> {
  return attempt(tryPrompt(await requireActor(), target, String(text), method));
}

export async function startCheck(
  path: string,
  team: string,
  confirm: boolean,
  max_cost_usd?: number,
): Promise<ActionResult<string>> {
  return change(
    queueCheck(await requireActor(), {
      path: String(path),
      team: String(team),
      confirm: confirm === true,
      max_cost_usd,
    }),
  );
}

export async function priceCheck(benchmarkId: string): Promise<ActionResult<Estimate>> {
  return attempt(estimateCheck(await requireActor(), benchmarkId));
}
