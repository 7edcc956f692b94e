import { z } from 'zod';

export const fileChangeSchema = z.object({
  /** Relative to the trial's folder. */
  path: z.string(),
  change: z.enum(['added', 'changed', 'deleted']),
  /** In bytes: as the trial left it, or as it was before it was deleted. */
  size: z.number(),
  executable: z.boolean().optional(),
  /** For a symbolic link, where it leads. */
  link: z.string().optional(),
  /** The text on each side. It is missing where that is not text, or was over the limit. */
  before: z.string().optional(),
  after: z.string().optional(),
  /** The new content of a file that is not text. */
  base64: z.string().optional(),
});

export const fileChangesSchema = z.object({
  files: z.array(fileChangeSchema),
  /** How many more files changed than are listed. */
  omitted: z.number().default(0),
});

export type FileChange = z.infer<typeof fileChangeSchema>;

/** What a trial did to its folder, from the end of `setup` to the end of the agent's work. */
export type FileChanges = z.infer<typeof fileChangesSchema>;
