/** A log without model calls must not pile up in memory. */
const KEPT_AT_MOST = 1000;

/** What has entered a conversation since its last model call: the next call's request. */
export class NewInput<Item> {
  private items: Item[] = [];

  get isEmpty(): boolean {
    return this.items.length === 0;
  }

  add(item: Item): void {
    if (this.items.push(item) > KEPT_AT_MOST) this.items.shift();
  }

  take(): Item[] {
    return this.items.splice(0);
  }
}
