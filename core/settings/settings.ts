import { z } from 'zod';
import { webhookSchema } from '@/core/alerts/webhook';
import { connectorName, connectorSchema } from '@/core/connectors/connector';
import { label } from '@/core/input-fields';
import { providerEntriesSchema } from '@/core/models/providers';
import { priceOverrideSchema } from '@/core/prices/price-override';
import { teamEntriesSchema } from './teams';

/** A heading with every entry commented out reads as null. */
function section<Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema>> {
  return z.preprocess((value) => value ?? {}, schema);
}

export const settingsSchema = z.strictObject({
  /** For `init`, and for files that have no place for a model, such as an evals.json. */
  model: label.optional(),
  providers: section(providerEntriesSchema),
  prices: section(z.record(z.string().min(1), priceOverrideSchema)),
  connectors: section(z.record(connectorName, connectorSchema)),
  sandbox: section(z.strictObject({ programs: z.array(z.string().min(1)).default([]) })),
  teams: section(teamEntriesSchema),
  alerts: section(z.strictObject({ webhook: webhookSchema.nullish() })),
});

/** The content of `skillgauge.yaml`. */
export type Settings = z.output<typeof settingsSchema>;

export const SETTINGS_FILE = 'skillgauge.yaml';
