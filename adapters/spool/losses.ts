import { measure } from '@/adapters/metrics/measure';
import { plural } from '@/core/format/number';
import { type LossCount, removeLossCount, writeLossCount } from './loss-counts';

const QUIET_MS = 10_000;

/** Counts the calls that one gateway could not capture: in the log, in the metrics, and on disk for after a restart. */
export class Losses {
  total: LossCount;
  private saved: LossCount;
  private logged = { count: 0, at: 0 };
  private reason = '';

  constructor(
    private readonly root: string,
    id: string,
    private readonly report: (message: string) => void,
  ) {
    this.total = { id, count: 0, at: 0 };
    this.saved = this.total;
  }

  add(calls: number, outcome: 'lost' | 'rejected', reason: string): void {
    measure('captures_total', { outcome }, calls);
    if (calls === 0) return;
    this.total = { id: this.total.id, count: this.total.count + calls, at: Date.now() };
    this.reason = reason;
    this.log();
  }

  /** Logs the count if it has changed, at most once every `quietMs`. */
  log(quietMs: number = QUIET_MS): void {
    const { count } = this.total;
    if (count === this.logged.count || Date.now() - this.logged.at < quietMs) return;
    this.logged = { count, at: Date.now() };
    this.report(`${plural(count, 'call')} passed without being captured so far. ${this.reason}`);
  }

  async save(): Promise<void> {
    const { total, saved } = this;
    if (total === saved) return;
    await writeLossCount(this.root, total);
    this.saved = total;
    await removeLossCount(this.root, saved);
  }
}
