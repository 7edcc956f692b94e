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
  // A price, a cap or a tick of an axis is in whole cents. A measured cost that merely rounds to them keeps its places.
  if (size >= 0.01 && Math.abs(size * 100 - Math.round(size * 100)) < 1e-9) return inCents(usd);
  return size >= 0.001 ? toFourPlaces(usd) : toTwoDigits(usd);
}

/** `$0.35`, `<$0.01` */
export function formatCents(usd: number | null | undefined): string {
  if (usd == null) return formatUsd(usd);
  return usd > 0 && usd < 0.005 ? '<$0.01' : inCents(usd);
}

/** For amounts that are read against each other: once one of them reaches a dollar, all are in cents. */
export function usdColumn(amounts: (number | null)[]): typeof formatUsd {
  return amounts.some((usd) => usd !== null && usd >= 1) ? formatCents : formatUsd;
}

/** `$0.30 of $5.00`. Against a budget, fractions of a cent are noise. */
export function formatSpentOf(spent: number, limit: number): string {
  return `${(limit >= 0.1 ? formatCents : formatUsd)(spent)} of ${formatUsd(limit)}`;
}
