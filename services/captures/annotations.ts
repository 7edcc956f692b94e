import { inArray } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { type Annotation, noteSchema } from '@/core/captures/annotation';
import { groupBy } from '@/core/group-by';
import { parseInput } from '@/core/parse-input';
import { maskSecrets } from '@/core/secrets/mask';
import { storableText } from '@/core/text';
import { db } from '@/db/client';
import { annotations } from '@/db/schema/annotations';
import { requireCaptureRow } from './query/capture-row';

function toAnnotation({ note, author, created_at }: typeof annotations.$inferSelect): Annotation {
  return { note, author, created_at: created_at.toISOString() };
}

/** The notes of each capture, oldest first. The caller must have checked that its actor may read these captures. */
export async function loadAnnotations(ids: string[]): Promise<Map<string, Annotation[]>> {
  const rows = await db()
    .select()
    .from(annotations)
    .where(inArray(annotations.capture_id, ids))
    .orderBy(annotations.created_at);
  return new Map([...groupBy(rows, (row) => row.capture_id)].map(([id, own]) => [id, own.map(toAnnotation)]));
}

export async function annotateCapture(actor: Actor, id: string, input: object): Promise<Annotation> {
  const { note } = parseInput(noteSchema, input);
  const capture = await requireCaptureRow(actor, id, 'change');
  const values = {
    capture_id: capture.id,
    note: storableText(maskSecrets(note)),
    author: actor.name,
    created_at: new Date(),
  };
  const [row] = await db().insert(annotations).values(values).returning();
  return toAnnotation(row as typeof annotations.$inferSelect);
}
