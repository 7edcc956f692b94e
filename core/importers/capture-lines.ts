import { checkRecord } from '@/core/captures/record-schema';
import type { Found, Importer } from './importer';

/** Every format's records pass the same check, so that whatever is stored can be exported and imported again. */
export function checkedRecord(value: unknown, line: number): Found {
  return { line, ...checkRecord(value) };
}

/** Skillgauge's own format. */
export const captureLines: Importer = {
  recognises: (entry) => 'request' in entry || 'response' in entry || 'messages' in entry || 'calls' in entry,
  read: (entry, line) => [checkedRecord(entry, line)],
  flush: () => [],
};
