'use client';

import { parseAsInteger, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { Waterfall } from '@/components/capture/waterfall';
import { UrlPager } from '@/components/filters/url-controls';
import { useServerParams } from '@/components/filters/use-server-params';
import { Button } from '@/components/ui/button';
import { Tabs } from '@/components/ui/tabs';
import { sessionTiming } from '@/core/captures/session-timing';
import { usdColumn } from '@/core/format/money';
import { formatCount } from '@/core/format/number';
import type { CallPage, SessionDetail } from '@/core/sessions/views';
import { costOf } from '@/core/sessions/wording';
import { CallList, CallPages, CallView } from './call-list';
import { TurnView } from './turn-view';

function Timing({ calls, paging }: CallPage): ReactNode {
  const first = (paging.page - 1) * paging.size + 1;
  const spans = sessionTiming(calls).map((span) => ({
    ...span,
    number: span.call === undefined || span.kind === 'tool' ? undefined : first + span.call,
  }));
  return (
    <Waterfall
      spans={spans}
      firstRows={200}
      detailOf={({ call = -1 }) => calls[call] && <CallView call={calls[call]} />}
    />
  );
}

function Turns({ found: { session, team, turns, paging, turn_at }, at }: SessionViewProps): ReactNode {
  const [, setParams, loading] = useServerParams({ page: parseAsInteger });
  const usd = usdColumn(turns.map(({ cost_usd }) => cost_usd));
  const next = paging.page * paging.size + 1;
  return (
    <>
      <div className="-mr-4 sm:absolute sm:-top-2 sm:right-0">
        <UrlPager param="page" label="turns" paging={paging} />
      </div>
      <ol aria-label="Turns" className="flex flex-col gap-3">
        {turns.map((turn) => (
          <TurnView
            key={turn.number}
            session={session}
            team={team}
            turn={turn}
            cost={costOf(turn, usd)}
            at={turn.number === turn_at ? at : null}
          />
        ))}
      </ol>
      {next <= paging.total && (
        <Button
          className="mt-3 w-full"
          busy={loading}
          onClick={() => setParams({ page: paging.page + 1 }, { scroll: true })}
        >
          Continue from turn {formatCount(next)}
        </Button>
      )}
    </>
  );
}

interface SessionViewProps {
  found: SessionDetail;
  /** The capture to mark. */
  at: string | null;
}

export function SessionView({ found, at }: SessionViewProps): ReactNode {
  const [tab, setTab] = useQueryState('tab', { defaultValue: 'conversation' });
  const source = { session: found.session, team: found.team, at };
  const conversation = found.paging.total > 0 ? <Turns found={found} at={at} /> : <CallList source={source} />;
  const tabs = [
    { value: 'conversation', label: 'Conversation', content: conversation },
    {
      value: 'timing',
      label: 'Timing',
      content: <CallPages source={source} render={(page) => <Timing {...page} />} />,
    },
  ];
  return (
    <div className="relative">
      <Tabs label="Parts of the session" tabs={tabs} value={tab} onChange={setTab} />
    </div>
  );
}
