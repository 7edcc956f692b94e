import { type ReactNode, Suspense } from 'react';
import { orNotFound } from '@/app/_server/outcomes';
import { requireActor } from '@/app/_server/require-actor';
import type { RouteProps } from '@/app/_server/route-props';
import { HistoryView } from '@/app/(dashboard)/benchmarks/_detail/history-view';
import { loadBenchmarkParams, WINDOWS } from '@/app/(dashboard)/benchmarks/_detail/prompt-grid';
import { ScheduleDialog } from '@/app/(dashboard)/benchmarks/_detail/schedule-dialog';
import { StartLoopButton } from '@/app/(dashboard)/loops/loop-dialogs';
import { RunDialog } from '@/app/(dashboard)/runs/dialogs';
import { RunModel } from '@/components/capture/model-name';
import { UrlSelect } from '@/components/filters/url-controls';
import { RunStatus, SkillVersions } from '@/components/run/run-labels';
import { ButtonLink } from '@/components/ui/button';
import { Page } from '@/components/ui/page';
import { Skeleton } from '@/components/ui/progress';
import { Time } from '@/components/viewer/time';
import { formatCount } from '@/core/format/number';
import { routingHref } from '@/core/links';
import { may } from '@/services/authorize';
import { type BenchmarkListing, getBenchmark } from '@/services/history/list-benchmarks';

const WINDOW_OPTIONS = WINDOWS.map((last) => ({ value: String(last), label: `Last ${formatCount(last)} runs` }));

function About({ benchmark: { team, path, file, latest, schedule } }: { benchmark: BenchmarkListing }): ReactNode {
  const setup = latest ?? { model: file?.model ?? null, agent: file?.agents?.[0] };
  return (
    <>
      {file?.description && <p className="mb-0.5 line-clamp-2">{file.description}</p>}
      <span className="flex flex-wrap gap-x-4 gap-y-0.5">
        <span>{path ?? 'Imported runs'}</span>
        {setup.model && <RunModel run={setup} />}
        {latest && <SkillVersions run={latest} />}
        <span>Team {team}</span>
        {schedule?.paused && <span>Schedule paused</span>}
        {schedule?.next_run_at && (
          <span title={`${schedule.cron} (${schedule.time_zone})`}>
            Next run <Time value={schedule.next_run_at} />
          </span>
        )}
      </span>
    </>
  );
}

export default async function BenchmarkPage({ params, searchParams }: RouteProps<'id'>): Promise<ReactNode> {
  const actor = await requireActor();
  const benchmark = await orNotFound(getBenchmark(actor, (await params).id));
  const query = await loadBenchmarkParams(searchParams);
  const { id, latest } = benchmark;
  const mayChange = may(actor, 'change', benchmark.team);
  return (
    <Page
      title={benchmark.name}
      tab={`Benchmark ${benchmark.name}`}
      parent={{ href: '/benchmarks', label: 'Benchmarks' }}
      badges={latest && <RunStatus run={latest} />}
      description={<About benchmark={benchmark} />}
      actions={
        <>
          {benchmark.runs > WINDOWS[0] && (
            <UrlSelect param="last" label="Runs to show" options={WINDOW_OPTIONS} value={String(query.last)} />
          )}
          {benchmark.file && <ButtonLink href={routingHref({ benchmark: id })}>Routing</ButtonLink>}
          {mayChange && (benchmark.file || benchmark.schedule) && <ScheduleDialog benchmark={benchmark} />}
          {mayChange && benchmark.path && benchmark.file?.problem === null && (
            <StartLoopButton path={benchmark.path} team={benchmark.team} />
          )}
          {mayChange && <RunDialog benchmark={benchmark} />}
        </>
      }
    >
      <Suspense fallback={<Skeleton label="Comparing the runs" />}>
        <HistoryView actor={actor} benchmark={benchmark} query={query} />
      </Suspense>
    </Page>
  );
}
