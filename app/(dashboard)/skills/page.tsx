import { BookText, SearchX } from 'lucide-react';
import { type ReactNode, Suspense } from 'react';
import { requireActor } from '@/app/_server/require-actor';
import type { RouteProps } from '@/app/_server/route-props';
import { capturesHref } from '@/app/(dashboard)/captures/params';
import { loadTeamSearch, TeamSearch } from '@/components/filters/list-filters';
import { InlineCode } from '@/components/text/code-block';
import { Card, EmptyState } from '@/components/ui/card';
import { Notice } from '@/components/ui/notice';
import { Page } from '@/components/ui/page';
import { TextLink } from '@/components/ui/text-link';
import { known, sum } from '@/core/arithmetic';
import { isRegression } from '@/core/comparisons/comparison';
import { tokenCounter } from '@/core/count-tokens';
import { formatUsd } from '@/core/format/money';
import { formatCompact, plural } from '@/core/format/number';
import { skillHref } from '@/core/links';
import { searchList } from '@/core/search-list';
import { foldSeenCopies } from '@/core/skills/fold-seen-copies';
import { listingEntry } from '@/core/skills/listing';
import { trafficName } from '@/core/skills/loads';
import { LISTING_DAYS, LOADS_EXAMINED, type SkillUsage, unusedSkills } from '@/core/skills/usage';
import type { SkillSummary } from '@/core/skills/views';
import { listStandings } from '@/services/history/list-standings';
import { getSkillUsage } from '@/services/skills/get-usage';
import { listSkills } from '@/services/skills/list-skills';
import { fileOf } from '@/services/skills/place-skill';
import { syncWorkspace } from '@/services/skills/sync-workspace';
import { type SkillRow, SkillTable, TrafficTable } from './tables';

const NAMED = 5;

async function NeverLoadedNotice({ usage, library }: Omit<TrafficCardProps, 'search'>): Promise<ReactNode> {
  const own = library.flatMap(({ name, seen_in_traffic }) => (seen_in_traffic ? [] : trafficName(name)));
  const idle = unusedSkills(await usage, own);
  if (idle.length === 0) return null;
  const names = idle.slice(0, NAMED).map(({ name }) => name);
  const costs = known(idle.map(({ listed }) => listed?.cost_usd ?? null));
  return (
    <Notice tone="warn" title={`${plural(idle.length, 'skill is', 'skills are')} listed and never loaded`}>
      Listing {names.join(', ')}
      {idle.length > NAMED && ` and ${idle.length - NAMED} more`} took about{' '}
      {formatCompact(sum(idle.map(({ listed }) => listed?.tokens ?? 0)))} tokens (
      {formatUsd(costs.length > 0 ? sum(costs) : null)}) in the latest {LISTING_DAYS} days of traffic.{' '}
      <TextLink href="/skills?traffic_sort=loads#traffic">See each</TextLink>
    </Notice>
  );
}

interface TrafficCardProps {
  usage: Promise<SkillUsage[]>;
  library: SkillSummary[];
  search: string | null;
}

async function TrafficCard({ usage, library, search }: TrafficCardProps): Promise<ReactNode> {
  const found = searchList(await usage, search, ({ name }) => name);
  if (found.length === 0) return null;
  const stored = new Map(
    library
      .toSorted((a, b) => +b.seen_in_traffic - +a.seen_in_traffic)
      .map((skill) => [trafficName(skill.name), skill]),
  );
  const rows = found.map((row) => {
    const skill = stored.get(row.name);
    const href = skill ? skillHref(skill) : row.loaded && capturesHref({ skill: row.name });
    return { ...row, in_library: skill !== undefined, href };
  });
  const description = `Cost covers every call in which a skill was at work, and failures those after its last ${LOADS_EXAMINED} loads. Listings are estimates for the latest ${LISTING_DAYS} days.`;
  return (
    <Card title="In real traffic" description={description} flush>
      <div id="traffic" className="scroll-mt-32">
        <TrafficTable rows={rows} />
      </div>
    </Card>
  );
}

const NOTICES_SHOWN = 5;

export default async function SkillsPage({ searchParams }: RouteProps): Promise<ReactNode> {
  const actor = await requireActor();
  const { team, q } = await loadTeamSearch(searchParams);
  const { notices } = await syncWorkspace(actor);
  const [stored, standings, count] = await Promise.all([
    listSkills(actor, { withRemoved: true }),
    listStandings(actor),
    tokenCounter(),
  ]);
  const all = stored.filter(({ removed }) => !removed);
  const removed = stored.filter((skill) => skill.removed && (!team || skill.team === team));
  const gone = new Set<string>();
  for (const skill of all) if ((await fileOf(actor, skill)).gone) gone.add(skillHref(skill));
  // Not awaited, so that the library shows while a large store is still being summed.
  const usage = getSkillUsage(actor);
  const ofTeam = all.filter((skill) => !team || skill.team === team);
  // Where several benchmarks use a skill, the one with the fewest others is taken as its own.
  const runs = standings
    .flatMap(({ judged, outcome, regression }) => {
      // A regression that no longer stands has been accepted.
      const verdict =
        regression?.outcome.verdict ?? (outcome && !isRegression(outcome.verdict) ? outcome.verdict : null);
      return judged ? { ...judged, verdict } : [];
    })
    .sort((a, b) => a.skills.length - b.skills.length);
  const found = searchList(foldSeenCopies(ofTeam), q, ({ name, description }) => `${name} ${description}`);
  const rows = found.map((skill): SkillRow => {
    const run = runs.find(
      ({ team: owner, skills }) =>
        owner === skill.team &&
        skills.some(({ name, version, version_id }) => version_id && name === skill.name && version === skill.version),
    );
    return {
      ...skill,
      gone: gone.has(skillHref(skill)),
      listing_tokens: count(listingEntry(skill)),
      run: run ? { score: run.score, verdict: run.verdict, model: run.model } : null,
    };
  });
  return (
    <Page title="Skills" description="Every version of every skill, and what each change did.">
      {notices.length > 0 && (
        <Notice tone="warn" title="Some files in the workspace need a look">
          {notices.slice(0, NOTICES_SHOWN).map((notice) => (
            <p key={notice}>{notice}</p>
          ))}
          {notices.length > NOTICES_SHOWN && <p>And {notices.length - NOTICES_SHOWN} more.</p>}
        </Notice>
      )}
      <Suspense>
        <NeverLoadedNotice usage={usage} library={all} />
      </Suspense>
      {all.length > 0 && <TeamSearch label="skills" teams={all.map((skill) => skill.team)} team={team} />}
      <Card flush>
        {rows.length > 0 && <SkillTable skills={rows} />}
        {rows.length === 0 && all.length > 0 && <EmptyState icon={<SearchX />} title="No skills match these filters" />}
        {all.length === 0 && (
          <EmptyState icon={<BookText />} title="No skills yet">
            Every SKILL.md in the workspace shows here, and each change to it becomes a version. Bring in others with{' '}
            <InlineCode>skillgauge skills add FOLDER</InlineCode> or{' '}
            <InlineCode>skillgauge skills install GIT_URL</InlineCode>.
          </EmptyState>
        )}
      </Card>
      {removed.length > 0 && (
        <p className="flex flex-wrap gap-x-3 text-xs/5 text-muted">
          Removed from the library:
          {removed.map((skill) => (
            <TextLink key={skillHref(skill)} href={skillHref(skill)}>
              {skill.name}
            </TextLink>
          ))}
        </p>
      )}
      <Suspense>
        <TrafficCard usage={usage} library={all} search={q} />
      </Suspense>
    </Page>
  );
}
