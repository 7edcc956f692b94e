import { createLoader, parseAsInteger, parseAsString, parseAsStringLiteral } from 'nuqs/server';
import type { ReactNode } from 'react';
import { attempt } from '@/app/_server/outcomes';
import { requireActor } from '@/app/_server/require-actor';
import type { RouteProps } from '@/app/_server/route-props';
import { WorkerNotice } from '@/app/(dashboard)/runs/worker-notice';
import { ModelName } from '@/components/capture/model-name';
import { UrlSegmented, UrlSelect } from '@/components/filters/url-controls';
import { ActionButton } from '@/components/ui/action-button';
import { Notice } from '@/components/ui/notice';
import { Page } from '@/components/ui/page';
import { AutoRefresh } from '@/components/ui/refresh';
import { Time } from '@/components/viewer/time';
import { plural } from '@/core/format/number';
import { METHODS } from '@/core/routing/routing';
import { may } from '@/services/authorize';
import { type BenchmarkListing, listBenchmarks } from '@/services/history/list-benchmarks';
import { type ViewedScope, viewScope } from '@/services/routing/view-routing';
import { listSkills } from '@/services/skills/list-skills';
import { syncWorkspace } from '@/services/skills/sync-workspace';
import { startCheck } from './actions';
import { AskModelDialog } from './dialogs';
import { RoutingView } from './routing-view';

interface CheckStatusProps {
  benchmark: BenchmarkListing;
  scope: ViewedScope;
  /** Those that the model has not been asked about. */
  closeCalls: number;
  mayChange: boolean;
}

/** What only a worker can add: the connectors' tools, and the model's answers. */
function CheckStatus({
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
        <WorkerNotice team={check.queued_confirm ? benchmark.team : undefined} />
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

const loadParams = createLoader({
  benchmark: parseAsString,
  team: parseAsString,
  method: parseAsStringLiteral(METHODS).withDefault('default'),
  show: parseAsStringLiteral(['risk', 'all']).withDefault('risk'),
  pairs: parseAsInteger.withDefault(1),
  page: parseAsInteger.withDefault(1),
});

const METHOD_OPTIONS = [
  { value: 'default', label: 'Weighted words' },
  { value: 'jaccard', label: 'Plain Jaccard' },
];

export default async function RoutingPage({ searchParams }: RouteProps): Promise<ReactNode> {
  const actor = await requireActor();
  await syncWorkspace(actor);
  const [query, listed, skills] = await Promise.all([
    loadParams(searchParams),
    listBenchmarks(actor),
    listSkills(actor),
  ]);
  const teams = [...new Set(skills.map(({ team }) => team))].sort();
  const team = query.team ?? (teams.includes(actor.team) ? actor.team : (teams[0] ?? actor.team));
  const benchmarks = listed.filter(({ file }) => file !== null);
  const benchmark = benchmarks.find(({ id }) => id === query.benchmark);
  const target = query.benchmark ? { benchmark: query.benchmark } : { team };
  const scope = await attempt(viewScope(actor, target));
  const sources = [
    { value: '', label: 'The whole library' },
    ...benchmarks.map(({ id, name, team }) => ({ value: id, label: teams.length > 1 ? `${name} (${team})` : name })),
  ];
  const controls = (
    <>
      <UrlSelect param="benchmark" label="Skills to route among" options={sources} value={query.benchmark ?? ''} />
      {!query.benchmark && teams.length > 1 && <UrlSelect param="team" label="Team" options={teams} value={team} />}
      <UrlSegmented param="method" label="Method" options={METHOD_OPTIONS} value={query.method} />
    </>
  );
  return (
    <Page
      title="Routing"
      description="Where each prompt is likely to go, predicted from words alone."
      actions={controls}
    >
      {scope.error === undefined ? (
        <RoutingView actor={actor} target={target} scope={scope.value} query={query}>
          {(closeCalls) =>
            benchmark && (
              <CheckStatus
                benchmark={benchmark}
                scope={scope.value}
                closeCalls={closeCalls}
                mayChange={may(actor, 'change', benchmark.team)}
              />
            )
          }
        </RoutingView>
      ) : (
        <Notice tone="bad" title="Routing cannot be checked">
          {scope.error}
        </Notice>
      )}
    </Page>
  );
}
