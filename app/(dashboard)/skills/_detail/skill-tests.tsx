import { isAbsolute } from 'node:path';
import type { ReactNode } from 'react';
import { defaultModel } from '@/adapters/models/endpoint';
import { InlineCode } from '@/components/text/code-block';
import { Card } from '@/components/ui/card';
import { TextLink } from '@/components/ui/text-link';
import type { Actor } from '@/core/access/actor';
import { AGENT_NAMES } from '@/core/agents/agent-choice';
import type { Draft } from '@/core/drafts/draft';
import { isUnderWay } from '@/core/drafts/wording';
import { skillHref } from '@/core/links';
import { may } from '@/services/authorize';
import { benchmarksOfSkill, getSkillGains, type SkillBenchmark } from '@/services/comparisons/skill-gains';
import { listDrafts } from '@/services/drafts/get-draft';
import { DraftResult } from './draft-result';
import { GainCard } from './gain-card';
import type { SkillView } from './load-skill';
import { DraftDialog, MeasureDialog, StopDraftButton } from './test-dialogs';

interface TestsProps {
  actor: Actor;
  view: SkillView;
  benchmarks: SkillBenchmark[];
  draft: Draft | undefined;
}

const MOST_NAMED = 3;

function DraftAction({ view: { skill, runs }, benchmarks, draft }: TestsProps): ReactNode {
  if (draft && isUnderWay(draft)) return <StopDraftButton id={draft.id} />;
  const goesOn = draft && draft.status !== 'complete' && draft.tests.length > 0 && draft.version === skill.version;
  const isUntested = benchmarks.length === 0 && !draft?.file;
  return (
    <DraftDialog
      request={{
        skill: skill.name,
        team: skill.team,
        ...(goesOn && { trials: draft.trials }),
        ...(goesOn && draft.drafter_model !== draft.model && { drafter_model: draft.drafter_model }),
      }}
      label={goesOn ? 'Continue the draft' : isUntested ? 'Draft tests' : 'Draft more tests'}
      primary={goesOn || isUntested}
      agents={AGENT_NAMES}
      agent={draft?.agent}
      model={draft?.model ?? defaultModel() ?? runs.find(({ origin }) => origin === 'executed')?.model ?? undefined}
    />
  );
}

function TestsCard(props: TestsProps): ReactNode {
  const { actor, view, benchmarks, draft } = props;
  const named = benchmarks.slice(0, MOST_NAMED).map(({ path }) => path);
  if (benchmarks.length > MOST_NAMED) named.push(`${benchmarks.length - MOST_NAMED} more`);
  const none = 'No benchmark in the workspace tests this skill.';
  return (
    <Card
      title="Tests"
      description={
        named.length > 0 ? (
          <span className="wrap-anywhere">
            It is tested by <TextLink href="/benchmarks">{new Intl.ListFormat('en-GB').format(named)}</TextLink>.
          </span>
        ) : (
          !draft && `${none} A model can write one from the skill and its real uses.`
        )
      }
      actions={may(actor, 'change', view.skill.team) && <DraftAction {...props} />}
      flush
      className={draft ? undefined : '[&>header]:border-b-0'}
    >
      {draft && (
        <div className="flex flex-col gap-3 p-4">
          <DraftResult draft={draft} />
        </div>
      )}
    </Card>
  );
}

function measuringAdvice({ view: { skill, to }, benchmarks }: TestsProps): ReactNode {
  if (to.version !== skill.version)
    return (
      <TextLink href={skillHref({ name: skill.name, team: skill.team })}>
        Only the current version can be measured.
      </TextLink>
    );
  if (benchmarks.some(({ can_measure }) => can_measure)) return 'Run its benchmark with and without it.';
  if (isAbsolute(skill.path ?? ''))
    return (
      <>
        Draft tests, or run its benchmark with <InlineCode>--baseline no_skills</InlineCode>.
      </>
    );
  return benchmarks.length > 0
    ? 'That takes a benchmark with tasks and this skill alone, such as a draft.'
    : 'Drafting tests measures it.';
}

/** The skill's benchmarks and its latest draft, and what it adds over no skill. */
export async function SkillTests({ actor, view }: Pick<TestsProps, 'actor' | 'view'>): Promise<ReactNode> {
  const { skill, to } = view;
  const [benchmarks, [draft], measured] = await Promise.all([
    benchmarksOfSkill(actor, skill),
    listDrafts(actor, { team: skill.team, skill: skill.name, limit: 1 }),
    getSkillGains(actor, to),
  ]);
  const props = { actor, view, benchmarks, draft };
  const measurable = benchmarks.filter(({ can_measure }) => can_measure).map(({ path }) => path);
  const mayMeasure = measurable.length > 0 && to.version === skill.version && may(actor, 'change', skill.team);
  return (
    <>
      {(skill.path !== null || measured.gains.length > 0) && (
        <GainCard
          team={skill.team}
          {...measured}
          version={to.version}
          advice={measuringAdvice(props)}
          action={
            mayMeasure && (
              <MeasureDialog
                team={skill.team}
                benchmarks={measurable}
                agents={AGENT_NAMES}
                isFirst={measured.gains.length === 0}
              />
            )
          }
        />
      )}
      {skill.path !== null && <TestsCard {...props} />}
    </>
  );
}
