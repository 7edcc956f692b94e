import clsx from 'clsx';
import { type ReactNode, Suspense } from 'react';
import { orNotFound } from '@/app/_server/outcomes';
import { requireActor } from '@/app/_server/require-actor';
import type { RouteProps } from '@/app/_server/route-props';
import { StandingRegression } from '@/app/(dashboard)/benchmarks/standing-regression';
import { FixOutcomes } from '@/app/(dashboard)/proposals/fix-outcomes';
import { SkillRouting } from '@/app/(dashboard)/routing/skill-routing';
import { RunsCard } from '@/app/(dashboard)/runs/runs-card';
import { loadSkill, loadSkillParams } from '@/app/(dashboard)/skills/_detail/load-skill';
import { RealUse } from '@/app/(dashboard)/skills/_detail/real-use';
import { RemovalNotice, RemoveButton } from '@/app/(dashboard)/skills/_detail/removal';
import { LintCard, SkillFigures } from '@/app/(dashboard)/skills/_detail/skill-figures';
import { SkillTests } from '@/app/(dashboard)/skills/_detail/skill-tests';
import { VersionEffect } from '@/app/(dashboard)/skills/_detail/version-effect';
import { VersionPicker, VersionsCard } from '@/app/(dashboard)/skills/_detail/versions';
import { DiffCard } from '@/components/diff/diff-card';
import { CodeBlock, InlineCode } from '@/components/text/code-block';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { Notice } from '@/components/ui/notice';
import { Page } from '@/components/ui/page';
import { tokenCounter } from '@/core/count-tokens';
import { plural } from '@/core/format/number';
import { maskSecrets } from '@/core/secrets/mask';
import { comparable } from '@/core/skills/comparable';
import { diffSkills } from '@/core/skills/diff-skills';
import { describeTokenChange, skillTokens } from '@/core/skills/skill-tokens';
import { may } from '@/services/authorize';
import { listStandings } from '@/services/history/list-standings';
import { getSkillUsage } from '@/services/skills/get-usage';
import { inspectSkill } from '@/services/skills/inspect-skill';

export default async function SkillPage({ params, searchParams }: RouteProps<'name'>): Promise<ReactNode> {
  const actor = await requireActor();
  const query = await loadSkillParams(searchParams);
  // Next hands a page its path segments still encoded.
  const view = await orNotFound(loadSkill(actor, decodeURIComponent((await params).name), query));
  const { skill } = view;
  const [from, to] = view.from ? comparable(view.from, view.to) : [null, view.to];
  const seen = [from, to].flatMap((version) => (version?.seen_in_traffic ? `v${version.version}` : []));
  const [inspection, [usage], count, standings] = await Promise.all([
    inspectSkill(actor, skill),
    getSkillUsage(actor, { name: skill.name }),
    tokenCounter(),
    listStandings(actor),
  ]);
  const runs = view.runs.filter(({ skills }) =>
    skills.some(({ version_id }) => version_id === to.id || version_id === from?.id),
  );
  const own = standings.filter(
    ({ team, judged }) => team === skill.team && judged?.skills.some(({ name }) => name === skill.name),
  );
  const isMeasurable = !skill.seen_in_traffic || view.runs.length > 0;
  // It leads only where there are no benchmark results to show beside the diff.
  const realUse = (
    <Suspense>
      <RealUse actor={actor} view={view} />
    </Suspense>
  );
  return (
    <Page
      title={skill.name}
      tab={`Skill ${skill.name} ${from ? `v${from.version} → ` : ''}v${to.version}`}
      parent={{ href: '/skills', label: 'Skills' }}
      badges={
        <>
          <Badge>v{skill.version}</Badge>
          {skill.seen_in_traffic && <Badge>Seen in traffic</Badge>}
        </>
      }
      description={
        <>
          <p className="line-clamp-2">{skill.description}</p>
          <p className="mt-0.5 flex flex-wrap gap-x-4">
            {skill.path && <span>{skill.path}</span>}
            <span>Team {skill.team}</span>
          </p>
        </>
      }
      actions={
        <>
          <VersionPicker view={view} />
          <RemoveButton actor={actor} skill={skill} />
        </>
      }
    >
      <RemovalNotice actor={actor} skill={skill} />
      {own.map((standing) => (
        <StandingRegression key={standing.id} actor={actor} standing={standing} />
      ))}
      <SkillFigures {...inspection} usage={usage} seenOnly={skill.seen_in_traffic} />
      {!isMeasurable && realUse}
      <Suspense>
        <FixOutcomes actor={actor} skill={skill} />
      </Suspense>
      <Suspense>
        <SkillTests actor={actor} view={view} />
      </Suspense>
      {seen.length > 0 && (
        <Notice title={`${seen.join(' and ')} ${seen.length > 1 ? 'were' : 'was'} seen in traffic`}>
          Traffic shows the text that agents were given, and not the skill's other files. A fix from real sessions still
          works, and gives you a patch. To benchmark the skill, or have an approved fix written to its files, add its
          folder with <InlineCode>skillgauge skills add FOLDER</InlineCode>.
        </Notice>
      )}
      <div className={clsx('grid items-start gap-4', isMeasurable && 'xl:grid-cols-[minmax(0,1fr)_21rem]')}>
        {isMeasurable && (
          <section
            aria-label="Measured effect"
            className="flex min-w-0 flex-col gap-3 xl:sticky xl:top-4 xl:order-last"
          >
            <VersionEffect actor={actor} view={view} benchmark={query.benchmark} />
          </section>
        )}
        {from ? (
          <DiffCard
            key={from.id + to.id}
            title={`v${from.version} → v${to.version}`}
            diff={diffSkills(from, to)}
            text={maskSecrets(to.text)}
            note={describeTokenChange({
              from: skillTokens(from, count),
              to: skillTokens(to, count),
              seen: seen.length > 0,
            })}
          />
        ) : (
          <Card
            title={`SKILL.md in v${to.version}`}
            description={to.files.length > 1 && `With ${plural(to.files.length - 1, 'other file')}.`}
          >
            <CodeBlock code={maskSecrets(to.text)} />
          </Card>
        )}
      </div>
      {isMeasurable && realUse}
      <LintCard findings={inspection.findings} version={skill.version} />
      <Suspense>
        <SkillRouting actor={actor} team={skill.team} name={skill.name} />
      </Suspense>
      <VersionsCard view={view} mayChange={may(actor, 'change', skill.team)} />
      {runs.length > 0 && (
        <RunsCard title={`Runs of ${from ? `v${from.version} and ` : ''}v${to.version}`} runs={runs} />
      )}
    </Page>
  );
}
