import { BookText, SearchX } from 'lucide-react';
import type { Metadata } from 'next';
import type { SearchParams } from 'nuqs/server';
import type { ReactNode } from 'react';
import { requireActor } from '@/app/_server/require-actor';
import { loadTeamSearch, TeamSearch } from '@/components/filters/team-search';
import { InlineCode } from '@/components/text/code-block';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { Page } from '@/components/ui/page';
import { searchList } from '@/core/format/search-list';
import { listStandings } from '@/services/benchmarks/list-standings';
import { listSkills } from '@/services/skills/list-skills';
import { type SkillRow, SkillTable } from './skill-table';

export const metadata: Metadata = { title: 'Skills' };

export default async function SkillsPage({
  searchParams,
}: {
  searchParams: Promise<SearchParams>;
}): Promise<ReactNode> {
  const actor = await requireActor();
  const { team, q } = await loadTeamSearch(searchParams);
  const [all, standings] = await Promise.all([listSkills(actor), listStandings(actor)]);
  const ofTeam = all.filter((skill) => !team || skill.team === team);
  // Where several benchmarks use a skill, the one with the fewest others is taken as its own.
  const runs = standings
    .flatMap(({ judged, brief }) => (judged ? { ...judged, verdict: brief?.verdict ?? null } : []))
    .sort((a, b) => a.skills.length - b.skills.length);
  const rows = searchList(ofTeam, q, ({ name, description }) => `${name} ${description}`).map((skill): SkillRow => {
    const run = runs.find(
      ({ team: owner, skills }) =>
        owner === skill.team &&
        skills.some(({ name, version, version_id }) => version_id && name === skill.name && version === skill.version),
    );
    return { ...skill, run: run ? { score: run.score, verdict: run.verdict, model: run.model } : null };
  });
  return (
    <Page title="Skills" description="Every version of every skill, and what each change did.">
      {all.length > 0 && <TeamSearch label="skills" teams={all.map((skill) => skill.team)} team={team} />}
      <Card flush>
        {rows.length > 0 && <SkillTable skills={rows} />}
        {rows.length === 0 && all.length > 0 && <EmptyState icon={<SearchX />} title="No skills match these filters" />}
        {all.length === 0 && (
          <EmptyState icon={<BookText />} title="No skills yet">
            A skill shows here once a benchmark has run it, or after{' '}
            <InlineCode>skillgauge skills add FOLDER</InlineCode>. Each change to it then becomes a version.
          </EmptyState>
        )}
      </Card>
    </Page>
  );
}
