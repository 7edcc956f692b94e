import { numberFormatter } from './number';

const USD = { style: 'currency', currency: 'USD' } as const;
const inCents = numberFormatter(USD);
const toFourPlaces = numberFormatter({ ...USD, minimumFractionDigits: 4, maximumFractionDigits: 4 });
const toTwoDigits = numberFormatter({ ...USD, maximumSignificantDigits: 2 });

/** `$1,204.50`, `$0.0312`, `$0.000042`: a cost above zero never reads as `$0.00`, and an unknown one says so. */
export function formatUsd(usd: number | null | undefined): string {
  if (usd == null) return 'unpriced';
  const size = Math.abs(usd);
  if (size === 0 || size >= 1) return inCents(usd);
  // Whole cents, as on a price list or an axis, need no further places.
  return size >= 0.001 ? toFourPlaces(usd).replace(/00$/, '') : toTwoDigits(usd);
}
