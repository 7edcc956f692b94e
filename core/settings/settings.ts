import { posix } from 'node:path';
import { z } from 'zod';
import { webhookSchema } from '@/core/alerts/webhook';
import { connectorName, connectorSchema } from '@/core/connectors/connector';
import { label } from '@/core/input-fields';
import { storableLabel } from '@/core/label';
import { providerEntriesSchema } from '@/core/models/providers';
import { priceOverrideSchema } from '@/core/prices/price-override';

const ownedPath = z
  .string()
  .min(1, 'should name a folder or a file')
  .transform((path) => posix.normalize(path.replaceAll('\\', '/')).replace(/(?<=.)\/$/, ''))
  .refine((path) => !/^(\/|\.\.(\/|$)|[a-z]:|~)/i.test(path), 'should be relative to the workspace, and inside it')
  .refine((path) => !path.includes('*'), 'takes no "*": name the folder, and all that is in it counts');

/** Which team owns which of the workspace's folders and files, and where its alerts go. */
const teamEntriesSchema = z
  .record(
    z.string().trim().min(1).transform(storableLabel),
    z.strictObject({ paths: z.array(ownedPath).default([]), webhook: webhookSchema.nullish() }),
  )
  .superRefine((entries, context) => {
    const owners = new Map<string, string>();
    for (const [team, { paths }] of Object.entries(entries)) {
      for (const [index, path] of paths.entries()) {
        const owner = owners.get(path) ?? team;
        owners.set(path, owner);
        if (owner === team) continue;
        context.addIssue({ code: 'custom', path: [team, 'paths', index], message: `belongs to "${owner}" already` });
      }
    }
  });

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
