'use client';

import clsx from 'clsx';
import type { ReactNode } from 'react';
import { capturesHref } from '@/app/(dashboard)/captures/params';
import { SignalBadge, SkillBadge } from '@/app/(dashboard)/sessions/badges';
import { SimulatedBadge } from '@/components/capture/model-name';
import { Labelled } from '@/components/capture/tool-call-view';
import { LongText } from '@/components/text/long-text';
import { Badge } from '@/components/ui/badge';
import { Disclosure } from '@/components/ui/disclosure';
import { TextLink } from '@/components/ui/text-link';
import { Time } from '@/components/viewer/time';
import { formatCount, plural } from '@/core/format/number';
import { captureHref, sessionHref } from '@/core/links';
import type { SignalDetail, TurnDetail } from '@/core/sessions/views';
import {
  describeEnding,
  describeSignal,
  describeWork,
  formatSpan,
  idleNote,
  NO_MESSAGE,
} from '@/core/sessions/wording';
import { CallList, WaitLine } from './call-list';

function SignalLine({ signal }: { signal: SignalDetail }): ReactNode {
  const { kind, skill, quote, reviewed_by, cause } = signal;
  return (
    <li className="flex flex-wrap items-start gap-x-2">
      <SignalBadge kind={kind} />
      <div className="min-w-0 flex-1 basis-48">
        <LongText
          text={describeSignal(signal)}
          className={kind === 'compacted' || kind === 'cache_expired' ? 'text-muted' : undefined}
        />
        {kind === 'corrected' && reviewed_by && (
          <p className="text-xs/5 text-muted wrap-anywhere">
            Found by {reviewed_by}
            {quote && ` in “${quote}”`}
            {skill && `, which blames the skill ${skill}`}. <SimulatedBadge model={reviewed_by} />
          </p>
        )}
        {kind === 'stuck' && cause && (
          <TextLink href={capturesHref({ cause })} className="link text-xs/6">
            All captures with this cause
          </TextLink>
        )}
      </div>
    </li>
  );
}

function SignalLines({ signals }: { signals: SignalDetail[] }): ReactNode {
  if (signals.length === 0) return null;
  return (
    <ul aria-label="Signals" className="flex flex-col gap-1.5">
      {signals.map((signal, index) => (
        <SignalLine key={index} signal={signal} />
      ))}
    </ul>
  );
}

function Failures({ session, team, turn: { failing, failures } }: Omit<TurnViewProps, 'cost' | 'at'>): ReactNode {
  if (failing === 0) return null;
  return (
    <ul aria-label="Failures" className="flex flex-col gap-0.5">
      {failures.map(({ capture_id, message }) => (
        <li key={capture_id} className="flex items-center gap-2">
          <Badge tone="bad" icon>
            Failed
          </Badge>
          <TextLink
            href={sessionHref({ session, team, at: capture_id })}
            title={message}
            className="truncate leading-6 hover:underline"
          >
            {message}
          </TextLink>
        </li>
      ))}
      {failing > failures.length && (
        <li className="text-xs text-muted">{plural(failing - failures.length, 'more call')} failed.</li>
      )}
    </ul>
  );
}

function Ending({ turn }: { turn: TurnDetail }): ReactNode {
  const { ending, reply } = turn;
  if (ending === 'answered' && reply)
    return (
      <Labelled label="Answer">
        <LongText text={reply.trim()} lines={6} />
      </Labelled>
    );
  return (
    <div className="text-muted">
      {describeEnding(turn)}
      {reply ? <LongText text={reply} lines={6} className="text-bad" /> : '.'}
    </div>
  );
}

interface TurnViewProps {
  session: string;
  team: string;
  turn: TurnDetail;
  /** As it is written beside the other turns' costs. */
  cost: string;
  /** The capture to mark, if it is in this turn. */
  at: string | null;
}

/** The person's message, the agent's work folded into one line, what went wrong, and how it ended. */
export function TurnView({ session, team, turn, cost, at }: TurnViewProps): ReactNode {
  const { number, text, started_at, ended_at, skills, signal_details } = turn;
  const span = Date.parse(ended_at) - Date.parse(started_at);
  const work = describeWork(turn);
  return (
    <li
      id={`turn-${number}`}
      aria-current={at !== null || undefined}
      className="group flex scroll-mt-16 flex-col gap-3"
    >
      <WaitLine note={idleNote(turn.idle_ms)} />
      <div
        id={at ?? undefined}
        className="grid scroll-mt-16 grid-cols-1 gap-x-6 gap-y-2 rounded-lg border bg-surface p-4 group-aria-[current]:border-accent md:grid-cols-[9rem_minmax(0,1fr)]"
      >
        <div className="flex flex-wrap content-start items-baseline gap-x-3 gap-y-0.5 text-xs/5 text-muted tabular-nums md:flex-col">
          <h2 className="text-sm font-semibold text-ink">
            <TextLink
              href={captureHref(turn.capture_id)}
              title="Open the capture with this message"
              className="hover:underline"
            >
              Turn {formatCount(number)}
            </TextLink>
          </h2>
          <Time value={started_at} full />
          {turn.calls > 0 && <span>{[cost, span > 0 && formatSpan(span)].filter(Boolean).join(' · ')}</span>}
          {skills.map((name) => (
            <span key={name} className="flex max-w-full *:min-w-0 *:shrink md:mt-0.5 md:max-w-36">
              <SkillBadge name={name} />
            </span>
          ))}
        </div>
        <div className="flex min-w-0 flex-col gap-2.5">
          {text === null ? (
            <p className="text-muted">{NO_MESSAGE}</p>
          ) : (
            <blockquote aria-label="The person's message" className="rounded-lg bg-hover/70 px-3 py-2">
              <LongText
                text={text.trim()}
                lines={8}
                className={clsx('font-medium', /^\/[\w:-]+$/.test(text) && 'font-mono')}
              />
            </blockquote>
          )}
          <SignalLines signals={signal_details.filter(({ kind }) => kind === 'corrected')} />
          {work && (
            <Disclosure defaultOpen={at !== null} summary={work} summaryClassName="text-muted hover:text-ink">
              <div className="mt-1 ml-1.5 border-l pl-3">
                <CallList
                  source={{ session, team, turn: number, at }}
                  shownReply={turn.reply === null ? null : turn.reply_capture_id}
                />
              </div>
            </Disclosure>
          )}
          <Failures session={session} team={team} turn={turn} />
          <SignalLines signals={signal_details.filter(({ kind }) => kind !== 'corrected')} />
          {turn.ending !== 'interrupted' && turn.ending !== 'declined' && <Ending turn={turn} />}
        </div>
      </div>
    </li>
  );
}
