import { compressAll } from '@/adapters/compression/compress-all';
import type { Preparation } from './prepared-capture';

/** A step of its own, so that it runs beside the commit of the batch before and not inside a transaction. */
export async function compressContents(batch: Preparation<string>[]): Promise<Preparation[]> {
  const bodies = await compressAll(batch.flatMap((item) => ('reason' in item ? [] : (item.content?.body ?? []))));
  let next = 0;
  return batch.map((item) =>
    'reason' in item ? item : { ...item, content: item.content && { ...item.content, body: bodies[next++] as Buffer } },
  );
}
