import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { type Cluster, DATABASE_USER } from './cluster';
import type { Installation } from './installation';

const DRAFT = 'draft-';

/** Makes the data directory under another name and renames it, so that an interrupted start leaves no half of one. */
export async function initialize(cluster: Cluster, installation: Installation): Promise<void> {
  const { folder, folderForServer, account } = installation;
  if (!existsSync(join(folder, 'data'))) {
    const draft = mkdtempSync(join(folder, DRAFT));
    writeFileSync(join(draft, 'password'), cluster.password, { mode: 0o600 });
    if (account) for (const path of [join(draft, 'password'), draft]) chownSync(path, account.uid, account.gid);

    const draftForServer = join(folderForServer, basename(draft));
    const initdb = installation.run('initdb', [
      `--pgdata=${join(draftForServer, 'data')}`,
      `--pwfile=${join(draftForServer, 'password')}`,
      `--username=${DATABASE_USER}`,
      '--auth=scram-sha-256',
      '--encoding=UTF8',
      // Knows the case of every alphabet, and depends on no locale of the system.
      '--locale=C',
      '--locale-provider=builtin',
      '--builtin-locale=C.UTF-8',
      // The password is 192 random bits, so stretching it would only slow every connection.
      '--set=scram_iterations=1',
      '--no-instructions',
    ]);
    const [code] = await once(initdb, 'exit');
    if (code !== 0) throw installation.failure('The database could not be created');
    renameSync(join(draft, 'data'), join(folder, 'data'));
  }
  for (const name of readdirSync(folder).filter((entry) => entry.startsWith(DRAFT))) {
    rmSync(join(folder, name), { recursive: true, force: true, maxRetries: 5 });
  }
}
