import type { Actor } from '@/core/access/actor';
import { type LateTools, withLateTools } from '@/core/importers/otlp/span-tools';
import { revisableId } from '@/core/storage/capture-id';
import { loadOwnRecords } from '@/services/captures/query/load-records';
import { storeCaptures } from '@/services/captures/store-captures';

/** Gives stored calls the tool results that came after them. A call whose content was not kept stays as it is. */
export async function addLateTools(actor: Actor, team: string, late: LateTools[]): Promise<void> {
  // Batches commit in order, so storing an empty one waits until the calls that arrived just before are stored.
  await storeCaptures(actor, []);
  const idOf = ({ id }: LateTools): string => revisableId(team, { origin: 'otlp', id });
  const stored = await loadOwnRecords(late.map(idOf));
  const revised = late.flatMap((item) => {
    const record = stored.get(idOf(item));
    return (record && withLateTools(record, item)) ?? [];
  });
  await storeCaptures(actor, revised, { team });
}
