/** Whole shares of `total` in proportion to `weights`, which add up to it exactly. */
export function apportion(total: number, weights: number[]): number[] {
  const sum = weights.reduce((a, b) => a + b, 0);
  let reached = 0;
  let given = 0;
  // Rounding the running total, rather than each share, leaves no remainder.
  return weights.map((weight) => {
    reached += weight;
    const share = Math.round(total * (reached / sum)) - given;
    given += share;
    return share;
  });
}
