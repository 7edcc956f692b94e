import { inspectSpool, type SpoolOnDisk } from '@/adapters/spool/inspect-spool';
import { serverSpoolRoots, spoolRoot } from '@/adapters/spool/spool-root';
import { sum } from '@/core/arithmetic';
import { plural } from '@/core/format/number';
import { type Check, type CheckResult, check, failure, fine, skipped, warning } from '@/core/system/check';
import { STUCK_SECONDS } from '@/core/system/gateway-report';
import { formatDuration } from '@/core/time/duration';
import { getWorkHealth, heartbeatAge } from '@/services/system/health';
import { spoolHealth, type TroubledGateway } from '@/services/system/spool-health';

const START_WORKER = 'Start `skillgauge serve` or `skillgauge worker`. If one is running, read its log and restart it.';
const MAKE_ROOM = 'Fix what keeps captures from being stored, and make room on its disk or raise SKILLGAUGE_SPOOL_MB.';

export function checkWorkers(hasDatabase: boolean): Promise<Check[]> {
  return check('Workers', START_WORKER, async () => {
    if (!hasDatabase) return skipped('Needs the database');
    const [{ worker, queue }, age] = await Promise.all([getWorkHealth(), heartbeatAge()]);
    if (queue === 'stuck') return failure('Runs are queued, and make no progress.', START_WORKER);
    if (worker === 'ok') return fine(`One took a job ${formatDuration((age ?? 0) * 1000)} ago`);
    if (age === null) return fine('None has been started yet; `skillgauge serve` has its own');
    return warning(
      `None has taken a job for ${formatDuration(age * 1000)}, so schedules and alerts wait.`,
      START_WORKER,
    );
  });
}

function waitingOnDisk({ waiting, oldest_seconds }: SpoolOnDisk, command: string): CheckResult[] {
  if (oldest_seconds < STUCK_SECONDS) return [];
  const detail = `Not stored for ${formatDuration(oldest_seconds * 1000)}: ${plural(waiting, 'call')} in this data folder.`;
  const fix = `Start \`skillgauge ${command}\`, which stores them. If it is running, its log says why they wait.`;
  return [failure(detail, fix)];
}

function lost(calls: number, fix: string): CheckResult[] {
  return calls > 0 ? [warning(`${plural(calls, 'call')} passed without being captured.`, fix)] : [];
}

function unreported({ lossCounts }: SpoolOnDisk): CheckResult[] {
  const highest = new Map(lossCounts.map(({ id, count }) => [id, count]));
  return lost(sum([...highest.values()]), MAKE_ROOM);
}

function troubleOf({ host, state, problem }: TroubledGateway): CheckResult[] {
  if (state === 'ok') return [];
  const trouble = state === 'full' ? 'is losing captures' : 'cannot store its captures';
  return [failure(`The gateway on ${host ?? 'another machine'} ${trouble}. ${problem ?? ''}`.trim(), MAKE_ROOM)];
}

export function checkSpool(hasDatabase: boolean): Promise<Check[]> {
  return check('Spool', 'See that the spool folder in the data folder can be read.', async () => {
    const health = hasDatabase ? await spoolHealth() : null;
    const local = health?.local ?? (await inspectSpool(spoolRoot()));
    const forServers = await Promise.all((await serverSpoolRoots()).map(inspectSpool));
    const dismiss = 'Costs and captures lack them. Once the cause is fixed, dismiss this under Settings, System.';
    const findings = [
      ...(health?.gateways.flatMap(troubleOf) ?? []),
      ...waitingOnDisk(local, 'serve'),
      ...(health ? lost(health.not_captured, dismiss) : unreported(local)),
      ...forServers.flatMap((spool) => [...waitingOnDisk(spool, 'proxy --server URL'), ...unreported(spool)]),
    ];
    if (findings.length > 0) return findings;
    return health
      ? fine('No call is stuck, and none was lost')
      : skipped('None is stuck here; losses need the database');
  });
}
