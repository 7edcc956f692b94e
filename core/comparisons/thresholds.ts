/** Two-sided, so each direction has half of it. */
export const ALPHA = 0.05;

/** The least move of a score that counts, in points. */
export const SCORE_STEP = 1;

/** Growth or savings count above this, in percent. */
export const GROWTH_STEP = 10;

/** The points that each percent of growth has to earn. */
export const FAIR_GAIN = 0.25;

/** Drops floating-point error, so that a move of exactly 1 point or 10% falls on the right side of its threshold. */
export function tidy(value: number): number {
  return Math.round(value * 1e9) / 1e9 + 0;
}
