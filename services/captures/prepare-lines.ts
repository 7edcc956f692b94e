import type { KeyActor } from '@/adapters/server/key-actor';
import { spelledAs } from '@/core/access/team-name';
import { messageOf } from '@/core/errors';
import { linesOfCapture } from '@/core/importers/capture-lines';
import type { ImportLabels } from '@/core/importers/report';
import { type CaptureRecord, withLabels } from '@/core/records/record';
import { authorize } from '@/services/authorize';
import { maskedJson } from './masked-json';

/** All that preparing needs from a team's server. It is plain data, so that it can go to a thread. */
export interface SendSettings {
  sender: KeyActor;
  labels: ImportLabels;
}

export type PreparedLines = { lines: string[] } | { reason: string };

export function permitSending(sender: KeyActor, team: string): void {
  authorize(sender, 'ingest', spelledAs(team, Object.keys(sender.roles)));
}

/** A record as it is sent to a team's server. */
export function prepareLines(record: CaptureRecord, { sender, labels }: SendSettings): PreparedLines {
  try {
    const owner = labels.team || record.team || sender.team;
    // Checked before sending: the server would refuse the record, and does not tell us whether that team stores content.
    permitSending(sender, owner);
    return { lines: linesOfCapture(maskedJson(withLabels(record, labels), owner, sender.usage_only)) };
  } catch (error) {
    return { reason: messageOf(error) };
  }
}
