import { createHash, randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readFile, rename, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { z } from 'zod';
import { dataFolder } from '@/adapters/env';
import type { InputFile } from '@/adapters/files/input-files';
import type { ServerAccess } from '@/adapters/server/call-server';
import { makePrivateFolder } from '@/adapters/spool/segment-files';
import { emptyFileReport, type FileReport, type ImportLabels } from '@/core/importers/report';
import { tryParseJson } from '@/core/json';
import type { Destination } from './destination';
import { READER_VERSION } from './imported-files';

const sentSchema = z.array(z.tuple([z.string(), z.object({ stamp: z.string().nullable(), accepted: z.number() })]));
type Sent = Map<string, z.infer<typeof sentSchema>[number][1]>;

/** A list that is missing or damaged only means that its files are sent again. */
async function readSent(path: string): Promise<Sent> {
  const listed = sentSchema.safeParse(tryParseJson(await readFile(path, 'utf8').catch(() => ''))).data ?? [];
  return new Map(listed.filter(([file]) => existsSync(file)));
}

async function writeSent(path: string, sent: Sent): Promise<void> {
  const draft = `${path}.${randomUUID()}`;
  await makePrivateFolder(dirname(path));
  await writeFile(draft, JSON.stringify([...sent]), { mode: 0o600 });
  await rename(draft, path);
}

/** Lists in the data folder the files that a server has taken whole, so that a restart does not send months of logs again. */
export function sentFiles(
  { server, key }: ServerAccess,
  { team, project, user }: ImportLabels,
): Required<Pick<Destination, 'recallFiles' | 'rememberFiles'>> {
  const scope = JSON.stringify([READER_VERSION, server, key, team, project, user]);
  const path = join(dataFolder(), 'sent', `${createHash('sha256').update(scope).digest('hex').slice(0, 16)}.json`);
  const loaded = readSent(path);
  return {
    async recallFiles(files) {
      const sent = await loaded;
      const unchanged = new Map<InputFile, FileReport>();
      for (const file of files) {
        const { stamp, accepted = 0 } = sent.get(resolve(file.path)) ?? {};
        if (stamp === file.stamp) unchanged.set(file, { ...emptyFileReport(file.path), accepted });
      }
      return unchanged;
    },
    async rememberFiles(files) {
      const sent = await loaded;
      const whole = [...files].filter(([{ stamp }, { rejected_count }]) => stamp !== null && rejected_count === 0);
      for (const [file, { accepted }] of whole) sent.set(resolve(file.path), { stamp: file.stamp, accepted });
      // A folder that cannot be written must not stop the sending.
      if (whole.length > 0) await writeSent(path, sent).catch(() => {});
    },
  };
}
