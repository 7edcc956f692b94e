import type { Actor } from '@/core/access/actor';
import type { Check } from '@/core/system/check';
import { authorizeAdmin } from '@/services/access/authorize';
import { checkDataFolder, checkNode, checkPublicUrl, checkVariables } from './machine-checks';
import { checkSpool, checkWorkers } from './progress-checks';
import { checkDatabase, checkRedis } from './store-checks';
import { checkWorkspace } from './workspace-checks';

/** Checks the set-up as this process sees it. It goes on past a failure, and calls no provider or connector. */
export async function diagnose(actor: Actor): Promise<Check[]> {
  authorizeAdmin(actor, 'check the set-up');
  const database = checkDatabase();
  const isOpen = database.then(([found]) => found?.status === 'ok');
  const checks = await Promise.all([
    checkNode(),
    checkDataFolder(),
    checkVariables(),
    database,
    checkRedis(),
    isOpen.then(checkWorkers),
    isOpen.then(checkSpool),
    checkWorkspace(),
    checkPublicUrl(),
  ]);
  return checks.flat();
}
