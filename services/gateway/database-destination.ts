import type { Actor } from '@/core/access/actor';
import type { CaptureRecord } from '@/core/capture/record';
import { SkillgaugeError } from '@/core/errors';
import { openDatabase, pg } from '@/db/client';
import { storeCaptures } from '@/services/captures/store-captures';
import { stopDatabase } from '@/services/system/database';
import { recordGatewayReports } from '@/services/system/gateway-reports';
import type { Destination, Refusal } from './destination';

export function databaseDestination(actor: Actor): Destination {
  return {
    // The gateway relays calls meanwhile and tries again by itself, so nothing here waits for a database to start.
    open: () => openDatabase(),
    async store(records: CaptureRecord[]): Promise<Refusal[]> {
      const outcomes = await storeCaptures(actor, records);
      return outcomes.flatMap((outcome, index) =>
        outcome.status === 'rejected' ? [{ record: records[index] as CaptureRecord, reason: outcome.reason }] : [],
      );
    },
    report: (reports) => recordGatewayReports(actor, { reports }),
    async check(): Promise<void> {
      await openDatabase();
      try {
        // Takes a transaction id, which a standby that can only be read refuses.
        await pg()`select pg_current_xact_id()`;
      } catch (error) {
        const { message, code } = error as NodeJS.ErrnoException;
        throw new SkillgaugeError('unavailable', `the database is not answering (${message || code}).`);
      }
    },
    close: () => stopDatabase(),
  };
}
