import { asUuid, digest } from '@/core/digest';
import type { CaptureRecord } from '@/core/records/record';

/** A call that may come again in a later state goes by its source's id alone. */
export function revisableId(
  team: string,
  { origin, id, call_key }: Pick<CaptureRecord, 'origin' | 'id' | 'call_key'>,
): string {
  return asUuid(digest(`${team}\0${origin}\0${id}${call_key === undefined ? '' : `\0${call_key}`}`));
}

/** Any other goes by all that it says. */
export function captureId(
  team: string,
  { record, fingerprint }: { record: CaptureRecord; fingerprint: string },
): string {
  const revisable = record.revision !== undefined && record.id !== undefined;
  return revisable ? revisableId(team, record) : asUuid(digest(`${team}\0${fingerprint}`));
}
