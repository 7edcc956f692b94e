import { and, inArray, type SQL } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { storableLabel } from '@/core/label';
import { captures } from '@/db/schema/captures';
import { captureConditions, type Filters, wordQuery } from './conditions';
import { beyond, type Slice } from './cursor';
import { narrowByLabels } from './narrow-by-labels';
import { searchInOrder } from './search-in-order';

/**
 * A condition on `captures` for one page of a list. It selects only captures that match the filters, and at least those
 * of `slice`. Unlike with `captureConditions`, sorting and limiting the result is fast even when matches are rare.
 */
export async function narrowCaptures(actor: Actor, filters: Filters, slice: Slice): Promise<SQL | undefined> {
  const words = wordQuery(filters.q);
  const conditions = await captureConditions(actor, words ? { ...filters, q: undefined } : filters);
  const teams = filters.team ? [storableLabel(filters.team)] : actor.admin ? null : Object.keys(actor.roles);
  const byLabels = await narrowByLabels(actor, filters);
  const narrowed = (part: Slice): SQL | undefined =>
    byLabels(and(conditions, beyond(part.cursor, part.direction)), part);
  return words
    ? inArray(captures.id, await searchInOrder(words, { teams, conditions, narrowed }, slice))
    : narrowed(slice);
}
