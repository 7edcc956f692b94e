import { addSpend, capUsed, describeCapReached, NOTHING_SPENT, type Spend } from '@/core/runs/spend';

/** The one spending cap of a check. Its steps run one after another, each under what the earlier ones have left. */
export class CheckBudget {
  spent: Spend = NOTHING_SPENT;

  constructor(private readonly total: number | undefined) {}

  /** Why no further call may be made, or null. */
  get refusal(): string | null {
    const isUsedUp = this.total !== undefined && capUsed(this.spent) >= this.total;
    return isUsedUp ? describeCapReached(this.total, this.spent) : null;
  }

  /** The cap of the next step, which may have a lower one of its own. */
  capFor(own: number | undefined): number | undefined {
    return this.total === undefined ? own : Math.min(own ?? Infinity, this.total - capUsed(this.spent));
  }

  add(spend: Spend): void {
    this.spent = addSpend(this.spent, spend);
  }
}
