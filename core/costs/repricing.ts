import { z } from 'zod';
import { costFiltersSchema } from '@/core/captures/filters';
import { formatUsd } from '@/core/format/money';
import { plural } from '@/core/format/number';
import { label } from '@/core/input-fields';
import { formatDay } from '@/core/time/time';

export const repricingRequestSchema = costFiltersSchema
  .pick({ from: true, to: true, tz: true })
  .extend({ model: label, confirm: z.boolean().default(false) });

export type RepricingRequest = z.input<typeof repricingRequestSchema>;

/** The captures whose cost changes. Without `done`, nothing has been changed yet. */
export interface Repricing {
  model: string;
  done: boolean;
  repriced: number;
  /** Of those, how many are left with no cost, since no price covers them now. */
  unpriced: number;
  first_day: string | null;
  last_day: string | null;
  before_usd: number;
  after_usd: number;
}

export function describeRepricing(repricing: Repricing): string[] {
  const { model, done, repriced, unpriced, first_day, last_day, before_usd, after_usd } = repricing;
  if (!first_day || !last_day) return [`The cost of no capture of ${model} ${done ? 'changed' : 'would change'}.`];
  const days =
    first_day === last_day ? `on ${formatDay(first_day)}` : `from ${formatDay(first_day)} to ${formatDay(last_day)}`;
  const lines = [
    `The cost of ${plural(repriced, 'capture')} of ${model} ${done ? 'changed' : 'would change'}, ${days}.`,
    `The total ${done ? 'went' : 'would go'} from ${formatUsd(before_usd)} to ${formatUsd(after_usd)}.`,
  ];
  if (unpriced === 0) return lines;
  return [...lines, `That ${done ? 'left' : 'would leave'} ${plural(unpriced, 'capture')} unpriced.`];
}
