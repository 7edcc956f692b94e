import { randomUUID } from 'node:crypto';
import { type Actor, LOCAL_ACTOR, type Role } from '@/core/access/actor';
import type { CaptureDetail } from '@/core/captures/views';
import type { CaptureRecord } from '@/core/records/record';
import { getCapture } from '@/services/captures/get-capture';
import { storeCaptures } from '@/services/captures/store-captures';

/** An actor in a team of its own, so that tests which share a database do not see each other's captures. */
export function teamActor(role: Role = 'member', team = `team-${randomUUID().slice(0, 8)}`): Actor {
  return { kind: 'key', name: 'test key', team, admin: false, roles: { [team]: role } };
}

export async function storedIds(actor: Actor, records: CaptureRecord[]): Promise<string[]> {
  return (await storeCaptures(actor, records)).map((outcome) => {
    if (outcome.status === 'rejected') throw new Error(outcome.reason);
    return outcome.id;
  });
}

export function details(ids: string[]): Promise<CaptureDetail[]> {
  return Promise.all(ids.map((id) => getCapture(LOCAL_ACTOR, id)));
}
