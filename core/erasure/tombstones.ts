import { asUuid, digest } from '@/core/digest';

/**
 * What a tombstone stands for, where it is not one capture's id. `reply` is the provider's id of a reply, by which a
 * log tells of the same call. `turn` is a key by which a call with no session label finds the one before it.
 */
export type TombstoneKind = 'session' | 'user' | 'reply' | 'turn';

/** A hash, so that the label itself is not kept. */
export function tombstoneKey(team: string, kind: TombstoneKind, value: string | bigint): string {
  return asUuid(digest(`${team}\0${kind}\0${value}`));
}

/** The tombstones of those values that are known. */
export function tombstoneKeys(team: string, kind: TombstoneKind, values: (string | bigint | null)[]): string[] {
  return values.flatMap((value) => (value === null ? [] : tombstoneKey(team, kind, value)));
}
