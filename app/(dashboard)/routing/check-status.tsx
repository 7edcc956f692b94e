import type { ReactNode } from 'react';
import { WorkerNotice } from '@/app/(dashboard)/runs/worker-notice';
import { ModelName } from '@/components/capture/model-name';
import { ActionButton } from '@/components/ui/action-button';
import { AutoRefresh } from '@/components/ui/auto-refresh';
import { Notice } from '@/components/ui/notice';
import { Time } from '@/components/viewer/time';
import { plural } from '@/core/format/number';
import type { BenchmarkListing } from '@/services/history/list-benchmarks';
import type { ViewedScope } from '@/services/routing/view-routing';
import { startCheck } from './actions';
import { AskModelDialog } from './ask-model-dialog';

interface CheckStatusProps {
  benchmark: BenchmarkListing;
  scope: ViewedScope;
  /** Those that the model has not been asked about. */
  closeCalls: number;
  mayChange: boolean;
}

/** What only a worker can add: the connectors' tools, and the model's answers. */
export function CheckStatus({
  benchmark,
  scope: { check, connected, answers },
  closeCalls,
  mayChange,
}: CheckStatusProps): ReactNode {
  if (check?.queued) {
    return (
      <>
        <AutoRefresh />
        <Notice tone="accent">A check is under way.</Notice>
        <WorkerNotice />
      </>
    );
  }
  const { id, team } = benchmark;
  const path = benchmark.path ?? '';
  const list = (
    <ActionButton size="sm" action={startCheck.bind(null, path, team, false, undefined)}>
      List tools
    </ActionButton>
  );
  return (
    <>
      {check?.problem && (
        <Notice tone="bad" title="The last check did not finish">
          {check.problem}
        </Notice>
      )}
      {connected && (
        <Notice action={mayChange && list}>
          {check?.checked_at ? (
            <>
              The connectors’ tools are as listed <Time value={check.checked_at.toISOString()} />.
            </>
          ) : (
            'The connectors’ tools are left out until they have been listed.'
          )}
        </Notice>
      )}
      {Boolean(answers?.size) && (
        <Notice>
          The routes below include the answers of <ModelName model={benchmark.file?.model} /> on{' '}
          {plural(answers?.size ?? 0, 'close call')}.
        </Notice>
      )}
      {closeCalls > 0 && (
        <Notice action={mayChange && <AskModelDialog id={id} path={path} team={team} />}>
          <ModelName model={benchmark.file?.model} /> can settle {plural(closeCalls, 'close call')}, at one call each.
        </Notice>
      )}
    </>
  );
}
