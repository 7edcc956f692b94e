import type { ServerResponse } from 'node:http';
import { setTimeout as delay } from 'node:timers/promises';
import { spelledAs } from '@/core/access/team-name';
import { type GatewayBudgets, isStopped, type StoppingBudget } from '@/core/gateway/stopping-budget';

const TICK_MS = 100;
const ASK_EVERY_MS = 1000;
/** A server may have a gateway on every laptop, and most of them have had no call for a while. */
const IDLE = { after_ms: 10_000, ask_every_ms: 3000 };
/** A call may be this old and not yet in a segment of the spool, or stored and not yet in an answer. */
const SLACK_MS = 500;

/**
 * Spend counts once it is stored. A team's next calls wait for the count, each for at most `wait_ms`, while its uncounted
 * calls here come to this `share` of what its budget still pays for. Other gateways have uncounted calls too.
 */
const UNCOUNTED = { share: 1 / 4, wait_ms: 10_000 };
/** Once storing is this far behind, a smaller share is enough, and so is any call of a team whose costs are not yet known. */
const BEHIND = { ms: 3000, share: 1 / 10 };

export interface BudgetSource {
  /** What was known when a gateway last ran here. */
  saved: GatewayBudgets;
  isServer: boolean;
  /** Undefined if there is no answer just now. */
  ask(): Promise<GatewayBudgets | undefined>;
  /** How long the oldest call has been on its way to the store. */
  behindMs(): number;
}

/** Knows which teams are past a stopping budget. It asks on a timer, never for a call, and keeps its last answer in an outage. */
export class BudgetStops {
  private known: GatewayBudgets;
  /** For each team with such a budget, when its calls ended that the last answer did not count. */
  private readonly uncounted = new Map<string, number[]>();
  private readonly timer: NodeJS.Timeout;
  private isAsking = false;
  private hasAsked = false;
  private askedAt = 0;
  private calledAt = -Infinity;

  constructor(private readonly source: BudgetSource) {
    this.known = source.saved;
    this.timer = setInterval(() => this.tick(), TICK_MS).unref();
    void this.ask();
  }

  /** The budget that stops a call with this team label, if one does. */
  async stopFor(label: string | undefined, response: ServerResponse): Promise<StoppingBudget | undefined> {
    const arrivedAt = performance.now();
    this.calledAt = arrivedAt;
    while (this.mustWait(label) && performance.now() < arrivedAt + UNCOUNTED.wait_ms) await delay(TICK_MS / 4);
    const budget = this.budgetOf(label);
    if (!budget || isStopped(budget)) return budget;
    response.once('close', () => this.onEnded(budget.team));
    return undefined;
  }

  close(): void {
    clearInterval(this.timer);
  }

  /** The team is the one that the call's capture would be stored under. */
  private budgetOf(label: string | undefined): StoppingBudget | undefined {
    const { items, team: own, teams, admin } = this.known;
    if (items.length === 0) return undefined;
    const named = label === undefined ? own : spelledAs(label, teams);
    const team = admin || teams.includes(named) ? named : own;
    return items.find((budget) => budget.team === team);
  }

  private mustWait(label: string | undefined): boolean {
    // The team may have been stopped while this gateway was not running.
    if (!this.hasAsked) return true;
    const budget = this.budgetOf(label);
    if (!budget || budget.stopped_until !== null) return false;
    const ended = this.uncounted.get(budget.team) ?? [];
    if (ended[0] === undefined) return false;
    if (ended[0] < performance.now() - BEHIND.ms) return ended.length >= BEHIND.share * (budget.calls_left ?? 0);
    return ended.length >= UNCOUNTED.share * (budget.calls_left ?? Infinity);
  }

  private onEnded(team: string): void {
    this.calledAt = performance.now();
    const ended = this.uncounted.get(team) ?? [];
    ended.push(this.calledAt);
    this.uncounted.set(team, ended);
  }

  private tick(): void {
    const now = performance.now();
    const isIdle = this.source.isServer && now - this.calledAt > IDLE.after_ms;
    if (!this.isAsking && now - this.askedAt >= (isIdle ? IDLE.ask_every_ms : ASK_EVERY_MS)) void this.ask();
  }

  private async ask(): Promise<void> {
    this.isAsking = true;
    this.askedAt = performance.now();
    const countedUntil = this.askedAt - this.source.behindMs() - SLACK_MS;
    const answer = await this.source.ask();
    this.known = answer ?? this.known;
    // In an outage, waiting for the count would only delay calls.
    if (!answer) this.uncounted.clear();
    for (const [team, ended] of this.uncounted)
      this.uncounted.set(
        team,
        ended.filter((at) => at > countedUntil),
      );
    this.hasAsked = true;
    this.isAsking = false;
  }
}
