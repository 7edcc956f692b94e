import { z } from 'zod';
import type { Alert } from '@/core/alerts/alert';
import type { CostReport, CostTotal } from '@/core/captures/views';
import { tokenCounts } from './capture-answers';
import { count, maybeNumber, maybeText, shape, text, time } from './shapes';

const costTotal = shape<CostTotal>(
  'CostTotal',
  {
    captures: count,
    cost_usd: maybeNumber.describe('The sum over priced captures; null if all are unpriced'),
    unpriced: count.describe('Captures that have no price'),
    estimated: count.describe('Captures whose usage is estimated'),
  },
  tokenCounts,
);

export const costReport = shape<CostReport>('CostReport', {
  rows: z.array(costTotal).describe('Each also has the keys of `group_by`'),
  total: costTotal,
});

export const alert = shape<Alert>('Alert', {
  id: text,
  kind: z.enum(['budget', 'regression', 'bloat', 'proposal']),
  team: text,
  title: text,
  text,
  path: text.describe("The dashboard's page for it"),
  created_at: time,
  closed_at: time.nullable(),
  delivery: z.enum(['none', 'pending', 'sent', 'failed']).describe('To the webhook'),
  delivery_error: maybeText,
});
