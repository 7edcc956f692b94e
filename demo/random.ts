export interface Random {
  /** From 0 up to, but not including, 1. */
  fraction(): number;
  /** Both ends included. */
  between(low: number, high: number): number;
  pick<T>(items: readonly T[]): T;
  weighted<T>(items: readonly T[], weightOf: (item: T) => number): T;
  hex(length: number): string;
}

/** A Lehmer generator: the same seed gives the same sample data on every machine. */
export function seededRandom(seed: number): Random {
  const modulus = 2 ** 31 - 1;
  let state = (Math.abs(seed) * 7919 + 104_729) % modulus || 1;
  const fraction = (): number => {
    state = (state * 48_271) % modulus;
    return state / modulus;
  };
  const between = (low: number, high: number): number => low + Math.floor(fraction() * (high - low + 1));

  function weighted<T>(items: readonly T[], weightOf: (item: T) => number): T {
    let left = fraction() * items.reduce((sum, item) => sum + weightOf(item), 0);
    for (const item of items) {
      left -= weightOf(item);
      if (left < 0) return item;
    }
    throw new RangeError('There is nothing to pick from.');
  }

  return {
    fraction,
    between,
    weighted,
    pick: (items) => weighted(items, () => 1),
    hex: (length) => Array.from({ length }, () => between(0, 15).toString(16)).join(''),
  };
}
