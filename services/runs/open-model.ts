import { createModelClient, type ModelOptions } from '@/adapters/models/model-client';
import type { ModelClient } from '@/core/models/model-call';
import { isDatabaseOpen, pg } from '@/db/client';

/** How stale this process's knowledge of the providers' pauses may be. */
const FRESH_MS = 100;

/** By this process's clock. Without the database, these hold for its own calls alone. */
const pausedUntil = new Map<string, number>();
let refreshed = { at: 0, done: Promise.resolve() };

/** A call is never failed for its limit's sake, so a database that is down gives null. */
async function shared<T>(query: () => Promise<T>): Promise<T | null> {
  return isDatabaseOpen() ? query().catch(() => null) : null;
}

function notePause(provider: string, ms: number): void {
  pausedUntil.set(provider, Math.max(pausedUntil.get(provider) ?? 0, Date.now() + ms));
}

async function readPauses(): Promise<void> {
  const rows = await shared(
    () => pg()<{ provider: string; ms: number }[]>`
      select provider, extract(epoch from paused_until - now())::float8 * 1000 as ms
      from provider_limits where paused_until > now()`,
  );
  for (const { provider, ms } of rows ?? []) notePause(provider, ms);
}

/** How much is left of a wait that the provider has asked of any process. */
async function pauseLeftMs(provider: string): Promise<number> {
  if (Date.now() - refreshed.at > FRESH_MS) refreshed = { at: Date.now(), done: readPauses() };
  await refreshed.done;
  return Math.max(0, (pausedUntil.get(provider) ?? 0) - Date.now());
}

/** A `retry-after` speaks for the account, so it holds back every call and not only the one that got it. */
async function pauseProvider(provider: string, ms: number): Promise<void> {
  notePause(provider, ms);
  await shared(
    () => pg()`
      insert into provider_limits (provider, paused_until) values (${provider}, now() + make_interval(secs => ${ms / 1000}))
      on conflict (provider) do update set paused_until = greatest(provider_limits.paused_until, excluded.paused_until)`,
  );
}

/** Takes the provider's next turn, and says how far off it is. Turns are evenly spaced, so there is no burst. */
async function takeTurnMs(provider: string, perMinute: number): Promise<number> {
  const seconds = 60 / perMinute;
  const rows = await shared(
    () => pg()<{ ms: number }[]>`
      insert into provider_limits (provider, next_at) values (${provider}, now() + make_interval(secs => ${seconds}))
      on conflict (provider) do update set next_at = greatest(provider_limits.next_at, now()) + make_interval(secs => ${seconds})
      returning (extract(epoch from next_at - now())::float8 - ${seconds}) * 1000 as ms`,
  );
  return rows?.[0]?.ms ?? seconds * 1000;
}

/** A client whose calls keep to the provider's rate limit and pauses together with every other process on the database. */
export function openModel(model: string, options: ModelOptions): ModelClient {
  return createModelClient(model, options, { takeTurnMs, pauseLeftMs, pauseProvider });
}
