import { setTimeout as delay } from 'node:timers/promises';
import type { Actor } from '@/core/access/actor';
import { syncWorkspace } from './sync-workspace';

/** Editors save as people type, so a state becomes a version only once it has been left alone this long. */
const QUIET_MS = 30_000;
/** A workspace that is slow to walk is walked less often. */
const REST_PER_WORK = 50;

/** Turns edits into versions until the function that it returns is called. */
export function watchWorkspace(
  actor: Actor,
  onError: (error: unknown) => void,
  quietMs: number = QUIET_MS,
): () => Promise<void> {
  const stop = new AbortController();
  const watching = (async (): Promise<void> => {
    while (!stop.signal.aborted) {
      const start = performance.now();
      await syncWorkspace(actor, { quietMs }).catch(onError);
      const rest = Math.max(quietMs / 6, Math.min(REST_PER_WORK * (performance.now() - start), 10 * quietMs));
      await delay(rest, undefined, { signal: stop.signal }).catch(() => {});
    }
  })();
  return () => {
    stop.abort();
    return watching;
  };
}
