import type { ReactNode } from 'react';
import { WorkerNotice } from '@/app/(dashboard)/runs/worker-notice';
import { AutoRefresh } from '@/components/ui/auto-refresh';
import { ButtonLink } from '@/components/ui/button';
import { Notice } from '@/components/ui/notice';
import { formatCount, plural } from '@/core/format/number';
import { runHref } from '@/core/links';
import { isActive, type RunListing } from '@/core/runs/run';
import type { BenchmarkListing } from '@/services/history/list-benchmarks';

/** What keeps the benchmark from running, and the run that is under way. */
export function BenchmarkNotices({ benchmark, runs }: { benchmark: BenchmarkListing; runs: RunListing[] }): ReactNode {
  const { path, file, schedule } = benchmark;
  const active = runs.find(({ status }) => isActive(status));
  return (
    <>
      {file?.problem && (
        <Notice tone="bad" title="This benchmark cannot run until its file is mended">
          <pre className="mt-1 font-mono text-xs/5 whitespace-pre-wrap">{file.problem}</pre>
        </Notice>
      )}
      {path !== null && file === null && (
        <Notice>Its file is not in this server’s workspace, so it cannot be started from here.</Notice>
      )}
      {schedule?.error && (
        <Notice tone="warn" title="The last scheduled run could not start">
          {schedule.error}
        </Notice>
      )}
      {active?.status === 'queued' && <WorkerNotice />}
      {active && (
        <Notice
          tone="accent"
          title={`${active.name} is ${active.status}`}
          action={
            <ButtonLink className="self-center" href={runHref(active.id)}>
              Watch
            </ButtonLink>
          }
        >
          <AutoRefresh everyMs={3000} />
          {formatCount(active.trials)} of {plural(active.planned_trials ?? 0, 'trial')} done.
        </Notice>
      )}
    </>
  );
}
