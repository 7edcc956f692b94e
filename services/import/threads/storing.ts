import { LRUCache } from 'lru-cache';
import type { BatchOutcome, StoreBatch } from '@/core/captures/capture-batcher';
import { RootSessions } from '@/core/clients/root-sessions';
import type { CaptureRecord } from '@/core/records/record';
import { runJob, usesThreads } from './pool';
import { needsRootSession, Prepared, type PreparedValue, type ThreadSettings } from './prepared';

/** A smaller batch is prepared sooner than it would get its turn in a thread. */
const WORTH_A_JOB = 20;

/** The database's or a server's way of storing: in one step, or in two, of which a thread does the first. */
interface Steps<Value> {
  store: StoreBatch;
  /** For records that name these teams, or name none. */
  settings(teams: (string | undefined)[]): Promise<ThreadSettings>;
  storePrepared(prepared: Promise<Value[]>): Promise<BatchOutcome>;
}

export interface Storing {
  store: StoreBatch<CaptureRecord | Prepared>;
  /** For a job that is to read input. They have the teams that records have named lately. */
  threadSettings(): Promise<ThreadSettings>;
}

/** Stores batches in order, and has a thread prepare what is not prepared yet, if threads are in use. */
export function storingWith<Value extends PreparedValue>(load: () => Promise<Steps<Value>>): Storing {
  const roots = new RootSessions();
  const recentTeams = new LRUCache<string, true>({ max: 100, ttl: 10_000 });
  let steps: Promise<Steps<Value>> | undefined;
  const loaded = (): Promise<Steps<Value>> => (steps ??= load());

  async function prepareRest(items: (CaptureRecord | Prepared)[], records: CaptureRecord[]): Promise<Value[]> {
    const teams = records.map(({ team }) => team);
    for (const team of teams) if (team) recentTeams.set(team, true);
    const { settings } = await loaded();
    const rest = records.length > 0 ? await runJob('prepareRecords', [settings(teams), records]) : [];
    let next = 0;
    return items.map((item) => (item instanceof Prepared ? item : new Prepared(rest[next++] as Value)).value as Value);
  }

  return {
    async store(items) {
      const records = items.flatMap((item) => {
        if (item instanceof Prepared) return [];
        return needsRootSession(item) ? roots.rooted(item) : item;
      });
      const { store, storePrepared } = await loaded();
      const needsThread = records.length < items.length || (usesThreads() && records.length >= WORTH_A_JOB);
      return needsThread ? storePrepared(prepareRest(items, records)) : store(records);
    },
    threadSettings: async () => (await loaded()).settings([undefined, ...recentTeams.keys()]),
  };
}
