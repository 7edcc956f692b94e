import { LRUCache } from 'lru-cache';
import type { CaptureRecord } from '@/core/records/record';

/**
 * Some clients name only the parent of a sub-agent, which may be a sub-agent itself. Its calls come first, so this
 * remembers each sub-agent's session.
 */
export class RootSessions {
  private readonly sessions = new LRUCache<string, string>({
    max: 10_000,
    maxSize: 2e6,
    sizeCalculation: (session, key) => session.length + key.length,
  });

  /** The call under the session that the person started. */
  rooted<Call extends Pick<CaptureRecord, 'team' | 'session' | 'agent'>>(call: Call): Call {
    const { team, session: parent, agent } = call;
    if (typeof agent !== 'string' || !parent) return call;
    const session = this.sessions.get(`${team}/${parent}`) ?? parent;
    this.sessions.set(`${team}/${agent}`, session);
    return session === parent ? call : { ...call, session };
  }
}
