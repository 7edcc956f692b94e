import { numberFormatter } from './number';

const USD = { style: 'currency', currency: 'USD' } as const;
const inCents = numberFormatter(USD);
const toFourPlaces = numberFormatter({ ...USD, maximumFractionDigits: 4 });
const toTwoDigits = numberFormatter({ ...USD, maximumSignificantDigits: 2 });

/** `$1,204.50`, `$0.0312`, `$0.000042`: a cost above zero never reads as `$0.00`, and an unknown one says so. */
export function formatUsd(usd: number | null | undefined): string {
  if (usd == null) return 'unpriced';
  const size = Math.abs(usd);
  if (size === 0 || size >= 1) return inCents(usd);
  return size >= 0.001 ? toFourPlaces(usd) : toTwoDigits(usd);
}
