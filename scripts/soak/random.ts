import { createHash } from 'node:crypto';

/** A whole number from `min` to `max`. */
export type Random = (min: number, max: number) => number;

/** Each purpose has its own sequence, so that a seed gives the same kills however the calls are timed. */
export function seededRandom(seed: number, purpose: string): Random {
  let drawn = 0;
  return (min, max) => {
    const bits = createHash('sha256').update(`${seed} ${purpose} ${drawn++}`).digest().readUInt32LE();
    return min + (bits % (max - min + 1));
  };
}
