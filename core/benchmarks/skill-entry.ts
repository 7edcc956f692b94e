import { z } from 'zod';
import { variableName } from '@/core/connectors/variables';
import { label } from '@/core/input-fields';

/** Backslashes are taken too, so that a file written on Windows runs elsewhere. */
export const filePath = z
  .string()
  .min(1)
  .overwrite((path) => path.replaceAll('\\', '/'));

const otherVersion = z
  .strictObject({
    version: z.int().min(1).optional().describe('A stored version, by its number'),
    ref: z.string().min(1).optional().describe('The skill as it was at this git ref'),
    path: filePath.optional().describe('Another folder or file, such as a draft'),
  })
  .refine((entry) => Object.keys(entry).length === 1, 'give exactly one of "version", "ref" and "path"');

export const skillEntrySchema = z.strictObject({
  name: label.optional().describe('Replaces the name in SKILL.md'),
  path: filePath.describe('SKILL.md or its folder, relative to this file'),
  env: z.array(variableName).default([]).describe('Variables that http_request fills in; the model sees only names'),
  examples: z.array(z.string().min(1)).default([]).describe('Requests that are meant for this skill'),
  versions: z.array(otherVersion).default([]).describe('Other versions to run beside the one at "path"'),
});

export type SkillEntry = z.infer<typeof skillEntrySchema>;
