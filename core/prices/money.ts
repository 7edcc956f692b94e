// Money is held in whole picodollars (10^-12 USD), so that sums are exact.

export function toPico(usd: number): bigint {
  // Scaling the whole amount at once would round away the last digits of a large one.
  const dollars = Math.trunc(usd);
  return BigInt(dollars) * 1_000_000_000_000n + BigInt(Math.round((usd - dollars) * 1e12));
}

export function toUsd(pico: bigint): number {
  return Number(pico) / 1e12;
}
