import { posix } from 'node:path';
import { z } from 'zod';
import { webhookSchema } from '@/core/alerts/webhook';
import { storableLabel } from '@/core/label';

const ownedPath = z
  .string()
  .min(1, 'should name a folder or a file')
  .transform((path) => posix.normalize(path.replaceAll('\\', '/')).replace(/(?<=.)\/$/, ''))
  .refine((path) => !/^(\/|\.\.(\/|$)|[a-z]:|~)/i.test(path), 'should be relative to the workspace, and inside it')
  .refine((path) => !path.includes('*'), 'takes no "*": name the folder, and all that is in it counts');

/** Which team owns which of the workspace's folders and files, and where its alerts go. */
export const teamEntriesSchema = z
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
