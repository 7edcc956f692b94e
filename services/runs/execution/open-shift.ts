import { EventEmitter, once } from 'node:events';
import pLimit from 'p-limit';
import { LEASE_SECONDS, unclaimed } from '@/core/benchmark/crew';
import type { Demand } from '@/core/benchmark/deal-trials';
import { RunStop } from '@/core/benchmark/run-stop';
import type { SpendingMeter } from '@/core/benchmark/spending-meter';
import type { RunRow } from '@/services/runs/run-rows';
import { keepGroupWaiting } from '@/services/runs/settle-dead-runs';
import { keepBeating } from '@/services/workers/lease';
import { CANCELLED } from './leave-run';
import { outwait, PATIENCE_MS } from './outwait';
import { reportShift } from './report-shift';

/** How often a shift with no share asks for one. A worker claims quick trials this far ahead, up to `MOST_AHEAD`. */
const ASK_MS = 250;
const MOST_AHEAD = 500;

export interface Claim {
  trial: number;
  /** The time of the claim. Of two captures of one trial the store keeps the later claim's, whichever comes first. */
  revision: number;
  second_hand: boolean;
  /** Frees its slot. */
  ended(): void;
  stored(): void;
}

export interface OpenShift {
  /** Yields each trial when it may start, until none is left to claim and none is under way, or until `halted`. */
  claims(isScored: Demand['isScored'], halted: () => boolean): AsyncGenerator<Claim>;
  /** True once the others have given it up for dead. */
  isLost(): boolean;
  /** Tells what has been stored and spent so far. */
  settle(): Promise<void>;
  close(): Promise<unknown>;
}

/** Keeps a shift's lease and its supply of trials. `stop` is called on a cancel, or if the lease is lost. */
export function openShift(run: RunRow, id: string, meter: SpendingMeter, stop: (reason: RunStop) => void): OpenShift {
  const [held, done] = [new Set<number>(), new Set<number>()];
  const inTurn = pLimit(1);
  const events = new EventEmitter();
  let isScored: Demand['isScored'] | null = null;
  let dealt: Omit<Claim, 'ended' | 'stored'>[] = [];
  let [limit, busy, started, answeredAt] = [0, 0, 0, Date.now()];
  let [isDry, isLost] = [false, false];

  async function report(): Promise<void> {
    const doubted = new Set(dealt.flatMap(({ trial, second_hand }) => (second_hand ? trial : [])));
    // The report gives these back, so none may start until the answer has come.
    isDry &&= dealt.length === 0;
    dealt = [];
    const told = [...done];
    const pace = Math.floor((started * ASK_MS) / Math.max(Date.now() - answeredAt, ASK_MS / 4));
    const demand = isScored && { isScored, ahead: run.for_workers ? Math.min(pace, MOST_AHEAD) : MOST_AHEAD };
    const answer = await reportShift(run, {
      id,
      held: [...held],
      done: told,
      busy,
      demand,
      ...meter.spent(),
    });
    isLost = !answer;
    if (!answer) return stop(new RunStop('interrupted', 'Another process has taken the run over.'));
    if (answer.cancel_requested) stop(CANCELLED);
    meter.setSpentElsewhere(answer.spent_elsewhere);
    for (const trial of told) done.delete(trial);
    for (const trial of answer.second_hand) doubted.add(trial);
    dealt = answer.trials.map((trial) => ({ trial, revision: answer.now, second_hand: doubted.has(trial) }));
    [limit, started, answeredAt] = [answer.limit, 0, Date.now()];
    isDry = answer.crew.stop !== null || unclaimed(answer.crew) === 0;
  }

  async function beat(): Promise<void> {
    if (inTurn.activeCount === 0) await inTurn(report).finally(() => events.emit('change'));
    if (!run.for_workers) await keepGroupWaiting(run);
  }
  const stopBeating = keepBeating(beat);

  function giveUpInTime(error: unknown): void {
    if (Date.now() - answeredAt > PATIENCE_MS) stop(RunStop.from(error));
  }

  async function changed(): Promise<void> {
    const pause = setTimeout(() => events.emit('change'), ASK_MS);
    await once(events, 'change');
    clearTimeout(pause);
  }

  function start(claim: (typeof dealt)[number]): Claim {
    held.add(claim.trial);
    busy++;
    started++;
    return {
      ...claim,
      ended() {
        busy--;
        events.emit('change');
      },
      stored() {
        held.delete(claim.trial);
        done.add(claim.trial);
      },
    };
  }

  return {
    async *claims(scored, halted) {
      isScored = scored;
      try {
        while (!halted()) {
          // After a pause longer than the lease, what was dealt may be another shift's.
          const claim = busy < limit && Date.now() - answeredAt < LEASE_SECONDS * 1000 && dealt.shift();
          if (claim) yield start(claim);
          else if (busy === 0 && isDry && dealt.length === 0 && inTurn.activeCount === 0) return;
          else if (limit > 0 && (busy >= limit || (isDry && dealt.length === 0))) await changed();
          else {
            await inTurn(report).catch(giveUpInTime);
            if (dealt.length === 0 && (busy > 0 || !isDry)) await changed();
          }
        }
      } finally {
        isScored = null;
      }
    },
    isLost: () => isLost,
    settle: () => outwait(() => inTurn(report)),
    close() {
      stopBeating();
      return inTurn(() => {});
    },
  };
}
