import { once } from 'node:events';
import { existsSync, mkdtempSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { changeOwner, isRoot, namedAccount, serverAccount } from './account';
import { type Cluster, DATABASE_USER } from './cluster';
import { type Installation, pathForProgram } from './installation';

const DRAFT = 'draft-';

/**
 * Runs `initdb` in a temporary folder and renames the result, so an interrupted start leaves no partial data directory.
 */
export async function initialize(cluster: Cluster, installation: Installation): Promise<void> {
  const { folder } = installation;
  if (!existsSync(join(folder, 'data'))) {
    const draft = mkdtempSync(join(folder, DRAFT));
    writeFileSync(join(draft, 'password'), cluster.password, { mode: 0o600 });
    if (isRoot()) changeOwner(namedAccount(), draft);

    const draftForServer = pathForProgram(draft);
    const args = [
      `--pgdata=${join(draftForServer, 'data')}`,
      `--pwfile=${join(draftForServer, 'password')}`,
      `--username=${DATABASE_USER}`,
      '--auth=scram-sha-256',
      '--encoding=UTF8',
      // The builtin C.UTF-8 locale has upper and lower case for every alphabet, and needs no locale from the system.
      '--locale=C',
      '--locale-provider=builtin',
      '--builtin-locale=C.UTF-8',
      // The password is 192 random bits, so stretching it would only slow every connection.
      '--set=scram_iterations=1',
      '--no-instructions',
    ];
    const [code] = await once(installation.run('initdb', args, draft), 'exit');
    if (code !== 0) throw installation.failure('The database could not be created');
    if (isRoot()) changeOwner(serverAccount(folder), draft);
    renameSync(join(draft, 'data'), join(folder, 'data'));
  }
  for (const name of readdirSync(folder).filter((entry) => entry.startsWith(DRAFT))) {
    rmSync(join(folder, name), { recursive: true, force: true, maxRetries: 5 });
  }
}
