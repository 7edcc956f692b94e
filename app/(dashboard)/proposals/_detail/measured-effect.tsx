import type { ReactNode } from 'react';
import { ChangeBadge } from '@/components/comparison/prompt-changes';
import { VerdictBadge, VerdictBanner } from '@/components/comparison/verdict';
import { UrlPager } from '@/components/filters/url-controls';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { Stat, Stats } from '@/components/ui/figures';
import { TextLink } from '@/components/ui/text-link';
import { StatusIcon } from '@/components/ui/tone';
import { sum } from '@/core/arithmetic';
import { evidenceOf } from '@/core/comparisons/wording';
import { formatUsd } from '@/core/format/money';
import { formatCount, formatDelta, formatPercentDelta, formatScore, plural, UNKNOWN } from '@/core/format/number';
import { captureHref, runHref } from '@/core/links';
import { pageOf } from '@/core/page-of';
import type { ChangedPrompt, Effect, EvidenceCapture, MomentResult, Proposal } from '@/core/proposals/proposal';
import { describeEffect, describeHeldOut, describeMomentTest, reportedMoments } from '@/core/proposals/wording';
import type { Side } from '@/core/runs/sides';
import { excerpt } from '@/core/text';

function move(figureOf: (side: Side) => string): ReactNode {
  return (
    <span className="whitespace-nowrap max-sm:text-base">
      <span className="font-normal text-muted">{figureOf('baseline')} →</span> {figureOf('candidate')}
    </span>
  );
}

function PromptStats({ effect, points }: { effect: Effect; points?: number | null }): ReactNode {
  return (
    <>
      <Stat
        label="Score"
        value={move((side) => formatScore(effect[side].score))}
        hint={`${formatDelta(points)} points`}
      />
      <Stat
        label="Prompts passed"
        value={move((side) => formatCount(effect[side].prompts_passed))}
        hint={`of ${formatCount(effect.prompts)}`}
      />
      <Stat
        label="Tokens"
        value={move((side) => formatCount(effect[side].tokens))}
        hint={formatPercentDelta(effect.token_delta_pct)}
      />
    </>
  );
}

function StepStat({ label, moments }: { label: string; moments: MomentResult[] }): ReactNode {
  if (moments.length === 0) return <Stat label={label} value={UNKNOWN} hint="None was tried" />;
  const total = (side: Side, key: 'passed' | 'trials'): number => sum(moments.map((moment) => moment[side][key]));
  const hint = `of ${plural(total('candidate', 'trials'), 'next step')}, at ${plural(moments.length, 'moment')}`;
  return <Stat label={label} value={move((side) => formatCount(total(side, 'passed')))} hint={hint} />;
}

function MomentStats({ effect }: { effect: Effect }): ReactNode {
  const { benchmark } = effect;
  return (
    <>
      <StepStat label="Mistake avoided" moments={reportedMoments(effect, true)} />
      <StepStat label="Still right where it went well" moments={reportedMoments(effect, false)} />
      <Stat
        label="Benchmark prompts passed"
        value={benchmark ? move((side) => formatCount(benchmark[side].prompts_passed)) : UNKNOWN}
        hint={
          benchmark ? (
            <>
              of {formatCount(benchmark.prompts)},{' '}
              {benchmark.benchmarks > 1 ? (
                `in ${benchmark.benchmarks} benchmarks`
              ) : (
                <TextLink href={runHref(benchmark.run_id)}>against its run</TextLink>
              )}
            </>
          ) : (
            'No benchmark was run'
          )
        }
      />
    </>
  );
}

export function MeasuredEffect({ proposal, effect }: { proposal: Proposal; effect: Effect }): ReactNode {
  const { comparison, held_out, spent_usd, spent_tokens } = proposal;
  return (
    <>
      <VerdictBanner
        verdict={effect.verdict}
        headline={describeEffect(effect, held_out)}
        actions={<VerdictBadge verdict={effect.verdict} title={comparison?.headline} />}
      >
        {comparison && <p className="empty:hidden">{evidenceOf(comparison)}</p>}
        <p>{describeHeldOut(proposal)}</p>
        {effect.moments && <p>{describeMomentTest(proposal).join(' ')}</p>}
      </VerdictBanner>
      <Stats>
        {effect.moments ? (
          <MomentStats effect={effect} />
        ) : (
          <PromptStats effect={effect} points={comparison?.score_delta} />
        )}
        <Stat
          label="Cost to write and test"
          value={formatUsd(spent_usd)}
          hint={spent_tokens !== null && plural(spent_tokens, 'token')}
        />
      </Stats>
    </>
  );
}

const PAGE_SIZE = 20;
const LINE_CHARACTERS = 400;

export function ChangedPrompts({ prompts, page }: { prompts: ChangedPrompt[]; page: number }): ReactNode {
  const { items, paging } = pageOf(prompts, page, PAGE_SIZE);
  return (
    <Card
      title="Prompts fixed and broken"
      description="Of all that it was tried on. “Fixed” and “Broken” were confirmed by fresh trials."
      flush
    >
      {prompts.length === 0 && (
        <p className="px-4 py-6 text-center text-muted">No prompt changed between passing and failing.</p>
      )}
      <ul className="divide-y">
        {items.map(({ id, text, change, held_out, capture_ids }) => (
          <li key={id} className="flex flex-wrap items-center gap-x-1.5 gap-y-0.5 px-4 py-2">
            <p className="basis-full wrap-anywhere">{excerpt(text, LINE_CHARACTERS)}</p>
            <ChangeBadge change={change} />
            {held_out && <Badge title="The proposer never saw it">Held out</Badge>}
            <span className="ml-auto flex items-center gap-2.5 text-xs">
              <TextLink href={captureHref(capture_ids.baseline)}>Before</TextLink>
              <TextLink href={captureHref(capture_ids.candidate)}>After</TextLink>
            </span>
          </li>
        ))}
      </ul>
      <UrlPager param="page" label="prompts" paging={paging} />
    </Card>
  );
}

export function Evidence({ captures }: { captures: EvidenceCapture[] }): ReactNode {
  if (captures.length === 0) return null;
  return (
    <Card title="Captures behind it" description="The traces that the proposer read." flush>
      <ul className="divide-y">
        {captures.map(({ capture_id, prompt_text, failure }) => (
          <li key={capture_id}>
            <TextLink
              href={captureHref(capture_id)}
              className="flex gap-2.5 px-4 py-2 -outline-offset-2 hover:bg-subtle"
            >
              <StatusIcon tone={failure ? 'bad' : 'good'} label={failure ? 'Failing' : 'Passing'} className="mt-0.5" />
              <span className="min-w-0">
                <span className="block truncate">{excerpt(prompt_text, LINE_CHARACTERS)}</span>
                {failure && <span className="block truncate text-xs/5 text-muted">{failure}</span>}
              </span>
            </TextLink>
          </li>
        ))}
      </ul>
    </Card>
  );
}
