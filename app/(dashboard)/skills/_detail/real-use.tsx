import type { ReactNode } from 'react';
import { capturesHref } from '@/app/(dashboard)/captures/params';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { Fact, Facts } from '@/components/ui/figures';
import { Notice } from '@/components/ui/notice';
import { TextLink } from '@/components/ui/text-link';
import type { Tone } from '@/components/ui/tone';
import { Time } from '@/components/viewer/time';
import type { Actor } from '@/core/access/actor';
import { causeTitle } from '@/core/failures/wording';
import { formatUsd } from '@/core/format/money';
import { formatCount, formatShare, plural, UNKNOWN } from '@/core/format/number';
import { skillHref } from '@/core/links';
import { compareUse, type Share, type UseComparison, type VersionUse } from '@/core/sessions/version-use';
import { SIGNAL_LABELS } from '@/core/sessions/wording';
import { type Estimate, FEWEST_SESSIONS } from '@/core/skills/intervals';
import { trafficName } from '@/core/skills/loads';
import type { SkillDetail } from '@/core/skills/views';
import { getVersionUse, type SkillUse } from '@/services/skills/get-version-use';
import type { SkillView } from './load-skill';

const TONES: Record<UseComparison['verdict'], Tone> = {
  too_few: 'neutral',
  no_clear_change: 'neutral',
  better: 'good',
  worse: 'bad',
  mixed: 'warn',
};

const href = (path: string, query: Record<string, string>): string => `${path}?${new URLSearchParams(query)}`;

function Figure({ of, format }: { of: Estimate | null; format: (value: number) => string }): ReactNode {
  if (!of) return UNKNOWN;
  return (
    <span className="tabular-nums">
      <span className="font-medium">{format(of.value)}</span>
      {of.interval && format(of.interval[0]) !== format(of.interval[1]) && (
        <span className="block text-xs text-muted">{of.interval.map(format).join(' to ')}</span>
      )}
    </span>
  );
}

function describeShare({ loads, value, interval }: Share): string {
  const share = interval ? `, ${formatShare(value)} (${interval.map(formatShare).join(' to ')})` : '';
  return `in ${plural(loads, 'load')}${share}`;
}

interface VersionProps {
  skill: SkillDetail;
  use: VersionUse;
  causes: SkillUse['causes'];
}

function VersionRow({ skill, use, causes }: VersionProps): ReactNode {
  const { version, loads, examined, sessions, without_calls } = use;
  const name = trafficName(skill.name);
  const notes = [
    version === null && 'Their text was not captured whole, or is none of these versions.',
    sessions < FEWEST_SESSIONS && `Too few loads for intervals, which need ${FEWEST_SESSIONS} sessions.`,
    examined < loads && `The other figures are from the latest ${formatCount(examined)} loads.`,
    without_calls > 0 &&
      `In ${plural(without_calls, 'load')}, a skill that was loaded with it was at work in its place.`,
  ].filter(Boolean);
  return (
    <li aria-label={version === null ? 'Version unknown' : `v${version}`} className="flex flex-col gap-2 px-4 py-3">
      <p className="flex flex-wrap items-center gap-x-2">
        <span className="font-semibold">
          {version === null ? (
            'Version unknown'
          ) : (
            <TextLink href={skillHref({ ...skill, to: version })}>v{version}</TextLink>
          )}
        </span>
        {version === skill.version && !skill.seen_in_traffic && <Badge tone="accent">Current</Badge>}
        <span className="text-xs text-muted">
          Last loaded <Time value={use.last_loaded_at} />
        </span>
      </p>
      <Facts>
        <Fact label="Loads">{formatCount(loads)}</Fact>
        <Fact label="Sessions">{formatCount(sessions)}</Fact>
        <Fact label="Cost per load">
          <Figure of={use.cost_per_load} format={formatUsd} />
        </Fact>
        <Fact label="Failing">
          <Figure of={without_calls < examined ? use.failing : null} format={formatShare} />
        </Fact>
        <Fact label="Person stepped in">
          <Figure of={without_calls < examined ? use.stepped_in : null} format={formatShare} />
        </Fact>
      </Facts>
      {use.signals.length + use.causes.length > 0 && (
        <ul className="flex flex-col gap-0.5 wrap-anywhere">
          {use.signals.map((signal) => (
            <li key={signal.kind}>
              <TextLink href={href('/sessions', { skill: name, signal: signal.kind })}>
                {SIGNAL_LABELS[signal.kind]}
              </TextLink>{' '}
              <span className="text-muted">{describeShare(signal)}</span>
            </li>
          ))}
          {use.causes.map((share) => {
            const cause = causes[share.id];
            return (
              <li key={share.id}>
                <TextLink href={capturesHref({ cause: share.id })}>
                  {cause
                    ? [cause.tool, causeTitle(cause)].filter(Boolean).join(': ')
                    : 'A failure whose text was not kept'}
                </TextLink>{' '}
                <span className="text-muted">{describeShare(share)}</span>
              </li>
            );
          })}
        </ul>
      )}
      {notes.length > 0 && <p className="text-xs text-muted">{notes.join(' ')}</p>}
    </li>
  );
}

/** Each version in real traffic, and the two that the page compares in words. */
export async function RealUse({
  actor,
  view: { skill, from, to },
}: {
  actor: Actor;
  view: SkillView;
}): Promise<ReactNode> {
  const [before, after] = [from?.version, to.version];
  const { versions, causes } = await getVersionUse(actor, skill, [before ?? 0, after ?? 0]);
  if (versions.length === 0) return null;
  const comparison = before && after ? compareUse(versions, before, after) : null;
  const query = { skill: trafficName(skill.name) };
  return (
    <Card
      title="In real use"
      description="The outcome of the calls in which it was at work, with 95% intervals. Routine failures are left out."
      actions={
        <span className="flex gap-4">
          <TextLink href={href('/sessions', query)}>Its sessions</TextLink>
          <TextLink href={href('/failures', query)}>Its failures</TextLink>
        </span>
      }
      flush
    >
      {comparison && (
        <div className="border-b p-4">
          <Notice tone={TONES[comparison.verdict]} title={comparison.title}>
            {comparison.sentences.join(' ')}
            {comparison.verdict !== 'too_few' &&
              ' People, tasks and models may have changed too, which a benchmark rules out.'}
          </Notice>
        </div>
      )}
      <ul className="divide-y">
        {versions.map((use) => (
          <VersionRow key={use.version} skill={skill} use={use} causes={causes} />
        ))}
      </ul>
    </Card>
  );
}
