import { createHash } from 'node:crypto';
import { z } from 'zod';
import { maskSecrets } from '@/core/secrets/mask';
import { type Redact, redactJson } from '@/core/secrets/redact-values';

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

/** Text has variables' values hidden. Other content cannot be masked, so it is not kept if it holds a secret. */
export function withoutSecrets({ files, omitted }: FileChanges, redact: Redact): FileChanges {
  const cleared = files.map(({ base64, ...change }): FileChange => {
    const bytes = Buffer.from(base64 ?? '', 'base64').toString('latin1');
    const isClean = base64 !== undefined && maskSecrets(redact(bytes)) === bytes && maskSecrets(base64) === base64;
    return { ...redactJson(change, redact), change: change.change, ...(isClean && { base64 }) };
  });
  return { files: cleared, omitted };
}

/** What the trial left in a file; null if that was not kept. */
export function keptContent({ after, base64 }: FileChange): Buffer | null {
  if (after !== undefined) return Buffer.from(after);
  return base64 === undefined ? null : Buffer.from(base64, 'base64');
}

/** At most `most` of the changes for a model to read, with each text as `shorten` leaves it. */
export function describeChanges(
  { files, omitted }: FileChanges,
  shorten: (text: string) => string,
  most: number,
): object[] {
  const described = files.slice(0, most).map(({ base64: _, before, after, ...change }) => ({
    ...change,
    ...(before !== undefined && { before: shorten(before) }),
    ...(change.change !== 'deleted' && {
      after: after === undefined ? '[not text, or too large to keep]' : shorten(after),
    }),
  }));
  const further = omitted + files.length - described.length;
  return further > 0 ? [...described, { further_changed_files: further }] : described;
}

export function viewOfChanges({ files, omitted = 0 }: FileChanges): FileChangesView {
  const viewed = files.map((file) => {
    const { base64: _, ...shown } = file;
    const content = keptContent(file);
    return { ...shown, sha256: content && createHash('sha256').update(content).digest('hex') };
  });
  return { files: viewed, omitted };
}

/** A file that a trial changed. Content that is not text is left to a download. */
export interface ChangedFileView extends Omit<FileChange, 'base64'> {
  /** Of its new content; null where that was not kept. */
  sha256: string | null;
}

export interface FileChangesView {
  files: ChangedFileView[];
  /** How many more files changed than are listed. */
  omitted: number;
}
