import { setTimeout as delay } from 'node:timers/promises';
import type { ServerAccess } from '@/adapters/server/call-server';
import { keyActorAt } from '@/adapters/server/key-actor';
import type { Actor } from '@/core/access/actor';
import { isSkillgaugeError, SkillgaugeError } from '@/core/errors';
import type { Labels } from '@/core/gateway/relayed-call';
import { authorize, may } from '@/services/authorize';

/** The key was checked and found wanting, as opposed to a check that could not be made. */
export function isKeyRefusal(error: unknown): error is SkillgaugeError {
  return isSkillgaugeError(error) && (error.code === 'unauthenticated' || error.code === 'forbidden');
}

const RECHECK_MS = 2000;
/** How long the one call that prompts a recheck waits for it, before it passes on the earlier answer. */
const RECHECK_WAIT_MS = 100;

/** A key fixes the team of its calls, and a personal one names their user. */
export type KeyLabels = Pick<Labels, 'team' | 'user'>;

type LookUp = (key: string) => Promise<Actor>;

/** Loaded on first use, since most gateways are never sent a key. */
export async function keyInDatabase(key: string): Promise<Actor> {
  await (await import('@/db/client')).openDatabase();
  return (await import('@/services/access/authenticate-key')).authenticateKey(key);
}

/** Captures travel with the gateway's own key, so a caller's key can fix only a team which that one may write to. */
export function keyOnServer(access: ServerAccess): LookUp {
  return async (key) => {
    const caller = await keyActorAt({ server: access.server, key });
    // A fault of the gateway's own key keeps captures waiting, and is not the caller's to hear of.
    const sender = await keyActorAt(access).catch(() => null);
    if (!sender || may(sender, 'ingest', caller.team)) return caller;
    throw new SkillgaugeError('forbidden', `This gateway does not capture for the team "${caller.team}".`);
  };
}

/** Checks `x-skillgauge-key`. A key that was good stays good for as long as nobody can be asked. */
export class GatewayKeys {
  private readonly known = new Map<string, { labels: KeyLabels; checkedAt: number }>();
  private readonly checking = new Map<string, Promise<KeyLabels>>();

  constructor(private readonly lookUp: LookUp) {}

  async labelsOf(key: string): Promise<KeyLabels> {
    const known = this.known.get(key);
    if (!known) return this.check(key);
    if (Date.now() - known.checkedAt < RECHECK_MS || this.checking.has(key)) return known.labels;
    return Promise.race([this.check(key), delay(RECHECK_WAIT_MS, known.labels)]);
  }

  private check(key: string): Promise<KeyLabels> {
    const check = this.checking.get(key) ?? this.ask(key).finally(() => this.checking.delete(key));
    this.checking.set(key, check);
    return check;
  }

  private async ask(key: string): Promise<KeyLabels> {
    let labels = this.known.get(key)?.labels;
    try {
      const actor = await this.lookUp(key);
      authorize(actor, 'ingest');
      labels = { team: actor.team, user: actor.person };
    } catch (error) {
      if (isKeyRefusal(error)) {
        this.known.delete(key);
        throw new SkillgaugeError(error.code, `x-skillgauge-key was refused. ${error.message}`);
      }
    }
    if (!labels) throw new SkillgaugeError('unavailable', 'x-skillgauge-key cannot be checked just now. Try again.');
    this.known.set(key, { labels, checkedAt: Date.now() });
    return labels;
  }
}
