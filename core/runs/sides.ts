export const SIDES = ['baseline', 'candidate'] as const;

export type Side = (typeof SIDES)[number];

export type Sides<T> = Record<Side, T>;

export function bothSides<T>(make: (side: Side) => T): Sides<T> {
  return { baseline: make('baseline'), candidate: make('candidate') };
}
