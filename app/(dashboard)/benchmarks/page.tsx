import { Gauge, SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { requireActor } from '@/app/_server/require-actor';
import type { RouteProps } from '@/app/_server/route-props';
import { loadTeamSearch, TeamSearch } from '@/components/filters/list-filters';
import { InlineCode } from '@/components/text/code-block';
import { Card, EmptyState } from '@/components/ui/card';
import { Page } from '@/components/ui/page';
import { AutoRefresh } from '@/components/ui/refresh';
import { isActive } from '@/core/runs/run';
import { searchList } from '@/core/search-list';
import { may } from '@/services/authorize';
import { listStandings } from '@/services/history/list-standings';
import { BenchmarkTable } from './benchmark-table';

export default async function BenchmarksPage({ searchParams }: RouteProps): Promise<ReactNode> {
  const actor = await requireActor();
  const { team, q } = await loadTeamSearch(searchParams);
  const all = await listStandings(actor);
  const teams = [...new Set(all.map((benchmark) => benchmark.team))];
  const ofTeam = all.filter((benchmark) => !team || benchmark.team === team);
  const shown = searchList(ofTeam, q, ({ name, path }) => `${name} ${path ?? ''}`);
  return (
    <Page title="Benchmarks" description="Tests for your skills: the workspace’s benchmark files, and imported runs.">
      {all.some(({ latest }) => latest && isActive(latest.status)) && <AutoRefresh everyMs={3000} />}
      {all.length > 0 && <TeamSearch label="benchmarks" teams={teams} team={team} />}
      <Card flush>
        {shown.length > 0 && (
          <BenchmarkTable benchmarks={shown} ownTeams={teams.filter((name) => may(actor, 'change', name))} />
        )}
        {shown.length === 0 && all.length > 0 && (
          <EmptyState icon={<SearchX />} title="No benchmarks match these filters" />
        )}
        {all.length === 0 && (
          <EmptyState icon={<Gauge />} title="No benchmarks yet">
            A benchmark is a YAML file of prompts and assertions. Run <InlineCode>skillgauge init</InlineCode> in the
            workspace for one to start from, and it shows here.
          </EmptyState>
        )}
      </Card>
    </Page>
  );
}
