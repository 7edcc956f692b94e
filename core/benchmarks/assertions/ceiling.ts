import { z } from 'zod';
import { formatCount, plural } from '@/core/format/number';
import type { AssertionOutcome, AssertionSubject } from './assertion-kind';

export const ceilingSchema = z.strictObject({
  type: z.literal(['max_tokens', 'max_cost_usd', 'max_steps', 'max_duration_ms']),
  value: z.number().min(0),
});

type Ceiling = z.infer<typeof ceilingSchema>;

interface Measure {
  of: 'total_tokens' | 'cost_usd' | 'steps' | 'duration_ms';
  show(amount: number): string;
  unknown: string;
}

const MEASURES: Record<Ceiling['type'], Measure> = {
  max_tokens: { of: 'total_tokens', show: (amount) => plural(amount, 'token'), unknown: 'no usage was reported' },
  max_cost_usd: {
    of: 'cost_usd',
    show: (amount) => `$${amount.toLocaleString('en-US', { maximumFractionDigits: 12 })}`,
    unknown: 'the model has no price; add one under "prices" in skillgauge.yaml',
  },
  max_steps: { of: 'steps', show: (amount) => plural(amount, 'model call'), unknown: 'no call was recorded' },
  max_duration_ms: {
    of: 'duration_ms',
    show: (amount) => `${formatCount(amount)} ms`,
    unknown: 'no duration was recorded',
  },
};

export function checkCeiling({ type, value }: Ceiling, subject: AssertionSubject): AssertionOutcome {
  const { of, show, unknown } = MEASURES[type];
  const amount = subject[of];
  return {
    passed: amount === null ? null : amount <= value,
    summary: show(value),
    expected: `at most ${show(value)}`,
    actual: amount === null ? `unknown: ${unknown}` : show(amount),
  };
}
