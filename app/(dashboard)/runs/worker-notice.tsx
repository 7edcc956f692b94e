import type { ReactNode } from 'react';
import { requireActor } from '@/app/_server/require-actor';
import { InlineCode } from '@/components/text/code-block';
import { Notice } from '@/components/ui/notice';
import { describeStop, type StoppingBudget } from '@/core/gateway/stopping-budget';
import { listStops } from '@/services/budgets/stopping-budgets';
import { getHealth } from '@/services/system/health';

/** The budget that has paused a team's queued work, if one has. */
export async function stopOf(team: string | undefined): Promise<StoppingBudget | undefined> {
  return (await listStops(await requireActor())).find((stop) => stop.team === team);
}

/** Show it while something waits for the workers, with the `team` that pays if it calls a model. It says what holds that up, if anything does. */
export async function WorkerNotice({ team }: { team: string | undefined }): Promise<ReactNode> {
  const stop = await stopOf(team);
  if (stop) {
    return (
      <Notice tone="warn" title="Paused by the team's budget">
        {describeStop(stop, 'this waits')} It then goes on by itself, from where it was.
      </Notice>
    );
  }
  if ((await getHealth()).worker === 'ok') return null;
  return (
    <Notice tone="warn" title="No worker is running">
      This waits in the queue until one starts. Start one with <InlineCode>skillgauge worker</InlineCode>, or use{' '}
      <InlineCode>skillgauge serve</InlineCode>, which has its own.
    </Notice>
  );
}
