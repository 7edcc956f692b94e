import type { Actor } from '@/core/access/actor';
import type { Check } from '@/core/system/check';
import { authorizeAdmin } from '@/services/authorize';
import { checkDataFolder, checkNode, checkPublicUrl, checkSingleSignOn, checkVariables } from './machine-checks';
import { checkSpool, checkWorkers } from './progress-checks';
import { checkDatabase, checkQueue, checkRedis, openForChecks } from './store-checks';
import { checkWorkspace } from './workspace-checks';

/** Checks the set-up as this process sees it. It goes on past a failure, and calls no model or connector. */
export async function diagnose(actor: Actor): Promise<Check[]> {
  authorizeAdmin(actor, 'check the set-up');
  const opening = openForChecks();
  const isOpen = opening.then(
    () => true,
    () => false,
  );
  const checks = await Promise.all([
    checkNode(),
    checkDataFolder(),
    checkVariables(),
    checkDatabase(opening),
    isOpen.then(checkQueue),
    checkRedis(),
    isOpen.then(checkWorkers),
    isOpen.then(checkSpool),
    checkWorkspace(),
    checkPublicUrl(),
    checkSingleSignOn(),
  ]);
  return checks.flat();
}
