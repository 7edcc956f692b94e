import { groupBy } from '@/core/group-by';

/** How many captures one that was picked stands for. */
export interface Weights {
  /** Of all time. */
  weight: number;
  /** Of the 30 days by which savings go. */
  recent: number;
}

interface Sized extends Weights {
  session: string;
  /** Its project and model. */
  agent: string;
  /** As stored. Null for a capture from an agent's log, which holds only what was new. */
  bytes: number | null;
}

/** So many of a session's first captures are read in full, and about 0.7 times as many for each doubling of it. */
const READ_IN_FULL = 50;
/** The least growth of its record, as stored, at which a session is taken to resend one more turn. */
const GROWTH_BYTES = 100;

/** One more turn changes a long history little. */
function extendsIt(next: number, bytes: number): boolean {
  return next >= 0.98 * bytes && next <= 1.25 * bytes;
}

/**
 * Each call of a chat resends all before it, so reading them all takes the square of its length. This keeps fewer of
 * them the longer they get, which takes time in proportion to the length. Each stands for those just before it, whose
 * messages it holds too. `captures` are oldest first.
 */
export function thinSessions<Capture extends Sized>(captures: Capture[]): Capture[] {
  return [...groupBy(captures, ({ session, agent }) => `${session}\0${agent}`).values()].flatMap((own) => {
    let [smallest, count, weight, recent] = [Number.POSITIVE_INFINITY, 0, 0, 0];
    return own.flatMap((capture, place) => {
      const [bytes, next] = [capture.bytes ?? 0, own[place + 1]?.bytes];
      smallest = Math.min(smallest, bytes);
      [count, weight, recent] = [count + 1, weight + capture.weight, recent + capture.recent];
      const stride = Math.min(place / READ_IN_FULL, (bytes - smallest) / GROWTH_BYTES);
      if (count < stride && next && extendsIt(next, bytes)) return [];
      const kept = { ...capture, weight, recent };
      [count, weight, recent] = [0, 0, 0];
      return kept;
    });
  });
}
