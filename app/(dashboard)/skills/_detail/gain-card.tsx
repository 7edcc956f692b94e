import type { ReactNode } from 'react';
import { WorkerNotice } from '@/app/(dashboard)/runs/worker-notice';
import { SimulatedBadge } from '@/components/capture/model-name';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { Notice } from '@/components/ui/notice';
import { AutoRefresh } from '@/components/ui/refresh';
import { TextLink } from '@/components/ui/text-link';
import { Time } from '@/components/viewer/time';
import type { Gain } from '@/core/comparisons/skill-gain';
import { formatCount, formatDelta, formatScore, numberFormatter, plural } from '@/core/format/number';
import { compareHref, runHref } from '@/core/links';
import { isActive } from '@/core/runs/run';
import type { AgentGain, SkillGains } from '@/services/comparisons/skill-gains';

const formatCountDelta = numberFormatter({ maximumFractionDigits: 0, signDisplay: 'exceptZero' });

interface FigureProps {
  gain: Gain;
  unit: string;
  delta(value: number): string;
  level(value: number): string;
}

function Figure({ gain, unit, delta, level }: FigureProps): ReactNode {
  const bounds = gain.interval && [...new Set(gain.interval.map(delta))];
  return (
    <div className="min-w-0 flex-1 basis-44 tabular-nums">
      <p>
        <span className="text-xl font-semibold tracking-tight">{delta(gain.delta)}</span> {unit}
      </p>
      <p className="text-xs text-muted">
        {level(gain.baseline)} without it, {level(gain.candidate)} with it
      </p>
      <p className="text-xs text-muted">
        {bounds === null && 'Too few prompts for an interval'}
        {bounds &&
          (bounds.length > 1 ? `95% interval: ${bounds.join(' to ')}` : '95% interval: no spread between prompts')}
      </p>
    </div>
  );
}

function Reading({ points: { delta, interval } }: AgentGain): ReactNode {
  if (interval && interval[0] > 0) return <Badge tone="good">Helps</Badge>;
  if (interval && interval[1] < 0) return <Badge tone="bad">Does harm</Badge>;
  return <Badge>{Math.abs(delta) < 1 ? 'No difference seen' : 'Could be chance'}</Badge>;
}

function GainRow({ gain }: { gain: AgentGain }): ReactNode {
  const { agent, model, points, tokens, prompts, drafted, runs, measured_at } = gain;
  return (
    <li aria-label={`${agent} on ${model}`} className="flex flex-wrap gap-x-6 gap-y-2 px-4 py-3">
      <div className="min-w-0 flex-[2] basis-64 wrap-anywhere">
        <p className="flex flex-wrap items-center gap-x-2">
          <span className="font-semibold">
            {agent} on {model}
          </span>
          <SimulatedBadge model={model} />
          <Reading {...gain} />
        </p>
        <p className="mt-1 text-xs text-muted">
          <TextLink href={compareHref(runs)}>{plural(prompts, drafted ? 'model-written task' : 'prompt')}</TextLink>,{' '}
          <Time value={measured_at} />
        </p>
      </div>
      <Figure gain={points} unit="points" delta={formatDelta} level={formatScore} />
      {tokens && <Figure gain={tokens} unit="tokens a trial" delta={formatCountDelta} level={formatCount} />}
    </li>
  );
}

interface GainCardProps extends SkillGains {
  team: string;
  version: number | null;
  /** The button that measures it. */
  action: ReactNode;
  /** How to find out, for as long as it is unknown. */
  advice: ReactNode;
}

export function GainCard({ team, version, gains, unfinished, action, advice }: GainCardProps): ReactNode {
  const isUnderWay = unfinished !== null && isActive(unfinished.status);
  return (
    <Card
      title="Compared with no skill"
      description={
        gains.length > 0 ? (
          `What v${version} adds to the same prompts, on each agent.`
        ) : (
          <>
            What v{version} adds is not known yet. {!isUnderWay && advice}
          </>
        )
      }
      actions={!isUnderWay && action}
      flush
      className={gains.length === 0 && !unfinished ? '[&>header]:border-b-0' : undefined}
    >
      {unfinished && (
        <div className="flex flex-col gap-3 p-4">
          {unfinished.status === 'queued' && <WorkerNotice team={team} />}
          <Notice
            tone={isUnderWay ? 'accent' : 'warn'}
            title={isUnderWay ? 'It is being measured' : 'The last measurement stopped early'}
          >
            {isUnderWay && <AutoRefresh everyMs={1500} />}
            {unfinished.stop_message} <TextLink href={runHref(unfinished.id)}>See the run</TextLink>
          </Notice>
        </div>
      )}
      <ul className="divide-y">
        {gains.map((gain) => (
          <GainRow key={gain.runs.candidate} gain={gain} />
        ))}
      </ul>
    </Card>
  );
}
