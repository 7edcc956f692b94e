import { z } from 'zod';
import { callServer, type ServerAccess } from '@/adapters/server/call-server';
import { keyActorAt } from '@/adapters/server/key-actor';
import { uploadCaptures } from '@/adapters/server/upload';
import { inspectSpool } from '@/adapters/spool/inspect-spool';
import { noteKeyOwner, otherSpoolRoots } from '@/adapters/spool/spool-root';
import type { Actor } from '@/core/access/actor';
import { spelledAs } from '@/core/access/team-name';
import type { CaptureRecord } from '@/core/capture/record';
import { SkillgaugeError } from '@/core/errors';
import { plural } from '@/core/format/number';
import { maskSecrets } from '@/core/secrets/mask';
import type { GatewayReport } from '@/core/system/gateway-report';
import { authorize, may } from '@/services/access/authorize';
import type { Destination, Refusal } from './destination';
import { isKeyRefusal } from './key-refusal';

/** Sends captures to a team's server, masked before they leave this machine. */
export function serverDestination(access: ServerAccess, report: (message: string) => void): Destination {
  const refusedTeams = new Set<string>();
  let sender: Actor | undefined;
  let uploading: Promise<unknown> = Promise.resolve();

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
      await remember(actor);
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
    open: async () => (sender ? undefined : check()),
    async store(records: CaptureRecord[]): Promise<Refusal[]> {
      const refusals: Refusal[] = [];
      // One at a time, since the server links a call to the one before it.
      const upload = uploading.then(() => uploadCaptures(access, records.map(withPermittedTeam)));
      uploading = upload.catch(() => {});
      for (const { line, reason } of (await upload).rejected) {
        const record = records[line - 1];
        if (!record) throw new Error(reason);
        refusals.push({ record, reason });
      }
      return refusals;
    },
    report(reports: GatewayReport[]): Promise<unknown> {
      const body = { type: 'application/json', content: maskSecrets(JSON.stringify({ reports })) };
      return callServer(access, { path: 'api/v1/gateways', body, answer: z.object({ recorded: z.number() }) });
    },
    check,
    close: async () => {},
  };
}
