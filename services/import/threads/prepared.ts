import type { Found } from '@/core/importers/importer';
import type { UpdatedTable } from '@/core/prices/price-table';
import type { CaptureRecord } from '@/core/records/record';
import type { PreparedLines, SendSettings } from '@/services/captures/prepare-lines';
import type { StoreSettings } from '@/services/captures/store/prepare-record';
import type { Preparation } from '@/services/captures/store/prepared-capture';

/** How a thread is to prepare records: for this machine's database, or for a team's server. */
export type ThreadSettings = { store: StoreSettings; table: UpdatedTable | null } | { send: SendSettings };

export type PreparedValue = Preparation | PreparedLines;

/** What a thread found in a stretch of input. A record that it could not prepare comes back as it is. */
export interface Stretch {
  found: (Found | { line: number; prepared: PreparedValue })[];
  bytes: number;
}

function asBuffer({ buffer, byteOffset, length }: Uint8Array): Buffer {
  return Buffer.from(buffer, byteOffset, length);
}

/** A record that a thread has prepared. It is a class since a record, which may have any keys, must not pass for one. */
export class Prepared {
  constructor(readonly value: PreparedValue) {
    if (!('capture' in value)) return;
    // A Buffer leaves a thread as a plain typed array.
    const { content, blocks } = value.capture;
    if (content) content.body = asBuffer(content.body);
    for (const block of blocks) if ('body' in block && !Buffer.isBuffer(block.body)) block.body = asBuffer(block.body);
  }
}

export type FoundOrPrepared = Found | { line: number; record: Prepared };

/** A thread's findings for the sink. `linesBefore` is how many lines of the input came before those that it read. */
export function received({ found }: Stretch, linesBefore: number = 0): FoundOrPrepared[] {
  return found.map((item) => {
    const line = item.line + linesBefore;
    return 'prepared' in item ? { line, record: new Prepared(item.prepared) } : { ...item, line };
  });
}

/** Each of Codex's sub-agents has a file of its own, so only the whole import can tell which session it is of. */
export function needsRootSession({ origin, agent }: CaptureRecord): boolean {
  return origin === 'codex' && agent !== undefined;
}
