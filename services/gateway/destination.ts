import { z } from 'zod';
import { callServer, type ServerAccess } from '@/adapters/server/call-server';
import { type KeyActor, keyActorAt } from '@/adapters/server/key-actor';
import { inspectSpool } from '@/adapters/spool/inspect-spool';
import { noteKeyOwner, noteUsageOnly, otherSpoolRoots } from '@/adapters/spool/spool-root';
import type { Actor } from '@/core/access/actor';
import { spelledAs } from '@/core/access/team-name';
import type { StoreBatch } from '@/core/captures/capture-batcher';
import { isSkillgaugeError, SkillgaugeError } from '@/core/errors';
import { plural } from '@/core/format/number';
import { type GatewayBudgets, gatewayBudgetsSchema, NO_BUDGETS } from '@/core/gateway/stopping-budget';
import type { CaptureRecord } from '@/core/records/record';
import { maskSecrets } from '@/core/secrets/mask';
import type { GatewayReport } from '@/core/system/gateway-report';
import { openDatabase, pg } from '@/db/client';
import { authorize, may } from '@/services/authorize';
import { gatewayBudgets } from '@/services/budgets/stopping-budgets';
import { sendCaptures } from '@/services/captures/send-captures';
import { storeBatch } from '@/services/captures/store-captures';
import { stopDatabase } from '@/services/database';
import { recordGatewayReports } from '@/services/system/gateway-reports';
import { usageOnlyTeams } from '@/services/teams/usage-only';
import { isKeyRefusal } from './gateway-keys';

/** Where a gateway's captures go: its own database, or a team's server. */
export interface Destination {
  /** Throws, saying why, if nothing can be stored just now. It notes which teams keep usage only, for such a time. */
  check(): Promise<unknown>;
  store: StoreBatch;
  report(reports: GatewayReport[]): Promise<unknown>;
  budgets(): Promise<GatewayBudgets>;
  close?(): Promise<void>;
}

export function databaseDestination(actor: Actor): Destination {
  return {
    async check() {
      // The gateway relays calls meanwhile and tries again by itself, so nothing here waits for a database to start.
      await openDatabase();
      try {
        // Takes a transaction id, which a standby that can only be read refuses.
        const [usage_only] = await Promise.all([usageOnlyTeams(actor), pg()`select pg_current_xact_id()`]);
        await noteUsageOnly(undefined, { ...actor, usage_only });
      } catch (error) {
        const { message, code } = error as NodeJS.ErrnoException;
        throw new SkillgaugeError('unavailable', `the database is not answering (${message || code}).`);
      }
    },
    store: (records) => storeBatch(actor, records),
    report: (reports) => recordGatewayReports(actor, { reports }),
    budgets: () => openDatabase().then(() => gatewayBudgets(actor)),
    close: stopDatabase,
  };
}

export function serverDestination(access: ServerAccess, report: (message: string) => void): Destination {
  const refusedTeams = new Set<string>();
  let sender: KeyActor | undefined;

  /** A full disk must not keep the spool from being emptied. Without the note, calls wait for this very key. */
  function remember(owner: Actor | null): Promise<void> {
    return noteKeyOwner(access, owner).catch(() => {});
  }

  async function tellOfForeignCalls(): Promise<void> {
    const spools = await Promise.all((await otherSpoolRoots(access)).foreign.map(inspectSpool));
    const calls = spools.reduce((sum, { waiting }) => sum + waiting, 0);
    if (calls > 0)
      report(`The spool keeps ${plural(calls, 'call')} for another key. Start with that SKILLGAUGE_KEY to send them.`);
  }

  async function check(): Promise<void> {
    try {
      const actor = await keyActorAt(access);
      await Promise.all([remember(actor), noteUsageOnly(access, actor)]);
      authorize(actor, 'ingest');
      const isFirst = !sender;
      sender = actor;
      if (isFirst) await tellOfForeignCalls();
    } catch (error) {
      if (!isKeyRefusal(error)) throw error;
      if (error.code === 'unauthenticated') await remember(null);
      throw new SkillgaugeError(error.code, `SKILLGAUGE_KEY was refused. ${error.message} Start again with another.`);
    }
  }

  /** The server would refuse a team that the key may not name, and the call would be lost over a label. */
  function withPermittedTeam(record: CaptureRecord): CaptureRecord {
    const { team, ...unlabelled } = record;
    if (team === undefined || !sender || may(sender, 'ingest', spelledAs(team, Object.keys(sender.roles))))
      return record;
    if (!refusedTeams.has(team))
      report(`SKILLGAUGE_KEY may not name the team "${team}"; its calls go to "${sender.team}".`);
    refusedTeams.add(team);
    return unlabelled;
  }

  return {
    check,
    store: (records) => sendCaptures(access, records.map(withPermittedTeam), {}, sender),
    budgets() {
      const call = {
        path: 'api/v1/gateways/budgets',
        answer: gatewayBudgetsSchema,
        signal: AbortSignal.timeout(10_000),
      };
      return callServer(access, call).catch((error: unknown) => {
        // A server of 0.1.0 has no such budgets.
        if (isSkillgaugeError(error) && error.code === 'not_found') return NO_BUDGETS;
        throw error;
      });
    },
    report(reports) {
      const body = { type: 'application/json', content: maskSecrets(JSON.stringify({ reports })) };
      return callServer(access, { path: 'api/v1/gateways', body, answer: z.object({ recorded: z.number() }) });
    },
  };
}
