import { heldTrials, runsWithHeldTrials } from '@/adapters/files/held-trials';
import type { Actor } from '@/core/access/actor';
import { pg } from '@/db/client';
import { storeCaptures } from '@/services/captures/store-captures';

/**
 * Stores the trials that a killed process left on disk, so that a deletion reaches them. Those already deleted are
 * dropped.
 */
export async function storeLeftTrials(actor: Actor, team: string): Promise<void> {
  const own = await pg()<{ id: string }[]>`
    select id from runs where team = ${team} and id = any(${runsWithHeldTrials()}::uuid[])`;
  for (const { id } of own) {
    const held = heldTrials(id);
    const left = held.left();
    const records = left.map(({ record }) => record);
    await storeCaptures(actor, records, { team });
    for (const { letGo } of left) letGo();
    held.tidy();
  }
}
