import { z } from 'zod';
import { asArray } from '@/core/json';
import type { CaptureRecord } from '@/core/records/record';

export const noteSchema = z.strictObject({ note: z.string().trim().min(1, 'write a note').max(4000) });

const annotationSchema = z.object({
  note: z.string(),
  author: z.string(),
  created_at: z.iso.datetime({ offset: true }),
});

/** What a person wrote about a capture. */
export type Annotation = z.infer<typeof annotationSchema>;

/** Those that came with an imported line. */
export function importedAnnotations(record: CaptureRecord | null): Annotation[] {
  return asArray(record?.annotations).flatMap((entry) => annotationSchema.safeParse(entry).data ?? []);
}
