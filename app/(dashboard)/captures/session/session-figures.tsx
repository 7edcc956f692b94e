import type { ReactNode } from 'react';
import { capturesHref } from '@/app/(dashboard)/captures/params';
import { Notice } from '@/components/ui/notice';
import { Stat, Stats } from '@/components/ui/stat';
import { TextLink } from '@/components/ui/text-link';
import { Time } from '@/components/viewer/time';
import type { Session } from '@/core/captures/session';
import { formatUsd } from '@/core/format/money';
import { formatCompact, formatCount, plural, UNKNOWN } from '@/core/format/number';
import { sessionHref } from '@/core/links';
import { formatDuration } from '@/core/time/duration';

/** The failures first, each a link to its turn, and then the totals of the whole session. */
export function SessionFigures({ session: found }: { session: Session }): ReactNode {
  const { session, team, failing, failures, cost_usd, unpriced, started_at, ended_at, paging } = found;
  const span = Date.parse(ended_at) - Date.parse(started_at);
  return (
    <>
      {failing > 0 && (
        <Notice tone="bad" title={`${formatCount(failing)} of ${plural(paging.total, 'turn')} failed`}>
          <ul>
            {failures.map(({ id, turn, message }) => (
              <li key={id} className="truncate leading-6" title={message}>
                <TextLink href={sessionHref({ session, team, at: id })}>Turn {formatCount(turn)}</TextLink> {message}
              </li>
            ))}
          </ul>
          {failing > failures.length && (
            <TextLink href={capturesHref({ session, team, failing: true })}>List all {formatCount(failing)}</TextLink>
          )}
        </Notice>
      )}
      <Stats>
        <Stat label="Turns" value={formatCount(paging.total)} hint="One capture each" />
        <Stat
          label="First to last turn"
          value={span > 0 ? formatDuration(span) : UNKNOWN}
          hint={<Time value={started_at} full />}
        />
        <Stat
          label="Tokens in / out"
          value={`${formatCompact(found.input_tokens)} / ${formatCompact(found.output_tokens)}`}
        />
        <Stat
          label="Cost"
          value={cost_usd === null && unpriced === 0 ? UNKNOWN : formatUsd(cost_usd)}
          hint={cost_usd !== null && unpriced > 0 && `and ${plural(unpriced, 'unpriced turn')}`}
        />
      </Stats>
    </>
  );
}
