import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { TextLink } from '@/components/ui/text-link';
import type { Tone } from '@/components/ui/tone';
import { Time } from '@/components/viewer/time';
import type { Actor } from '@/core/access/actor';
import { proposalHref } from '@/core/links';
import type { FixSource } from '@/core/proposals/proposal';
import { describeRecurrence, RECURRENCE_LABELS, type Recurrence } from '@/core/proposals/recurrence';
import { describeSource } from '@/core/proposals/wording';
import { followFixes } from '@/services/proposals/from-captures/follow-fix';

const TONES: Record<Recurrence['state'], Tone> = {
  stopped: 'good',
  rarer: 'accent',
  continues: 'bad',
  too_early: 'neutral',
};

/** Whether what an approved fix was for still happens. */
export function FixOutcome({ source, children }: { source: FixSource; children?: ReactNode }): ReactNode {
  const { recurrence } = source;
  return (
    <div className="flex flex-col gap-1">
      <p className="flex flex-wrap items-center gap-x-2 gap-y-1">
        <span className="min-w-0 font-medium wrap-anywhere first-letter:uppercase">{describeSource(source)}</span>
        {recurrence && <Badge tone={TONES[recurrence.state]}>{RECURRENCE_LABELS[recurrence.state]}</Badge>}
      </p>
      <p>{recurrence ? describeRecurrence(recurrence) : 'It cannot be followed any further.'}</p>
      {children}
    </div>
  );
}

/** Renders nothing for a skill that has no approved fix from real sessions. */
export async function FixOutcomes({
  actor,
  skill,
}: {
  actor: Actor;
  skill: { team: string; name: string };
}): Promise<ReactNode> {
  const fixes = await followFixes(actor, skill);
  if (fixes.length === 0) return null;
  return (
    <Card title="Fixes in real traffic" description="Whether the problem behind each approved fix has stopped." flush>
      <ul className="divide-y">
        {fixes.map(({ id, approved_version, decided_at, source }) => (
          <li key={id} className="px-4 py-3">
            <FixOutcome source={source}>
              <p className="text-xs/5 text-muted">
                <TextLink href={proposalHref(id)}>The fix</TextLink> was approved
                {approved_version !== null && ` as v${approved_version}`}, <Time value={decided_at} />
              </p>
            </FixOutcome>
          </li>
        ))}
      </ul>
    </Card>
  );
}
