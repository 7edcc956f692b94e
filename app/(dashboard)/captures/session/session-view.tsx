'use client';

import { parseAsInteger, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { Waterfall } from '@/components/capture/waterfall';
import { UrlPager } from '@/components/filters/url-controls';
import { useServerParams } from '@/components/filters/use-server-params';
import { Button } from '@/components/ui/button';
import { Tabs } from '@/components/ui/tabs';
import type { Session } from '@/core/captures/session';
import { sessionTiming } from '@/core/captures/session-timing';
import { formatCount } from '@/core/format/number';
import { TurnView } from './turn-view';

/** `at` is the capture to mark. */
export function SessionView({
  turns,
  paging,
  at,
}: Pick<Session, 'turns' | 'paging'> & { at: string | null }): ReactNode {
  const [tab, setTab] = useQueryState('tab', { defaultValue: 'conversation' });
  const [, setParams, loading] = useServerParams({ page: parseAsInteger });
  const first = (paging.page - 1) * paging.size + 1;
  const spans = sessionTiming(turns).map((span) => ({
    ...span,
    number: span.turn === undefined || span.kind === 'tool' ? undefined : first + span.turn,
  }));

  function turnAt(index: number = -1): ReactNode {
    const turn = turns[index];
    return turn && <TurnView turn={turn} number={first + index} />;
  }

  const conversation = (
    <ol aria-label="Turns" className="divide-y">
      {turns.map(({ capture: { id } }, index) => (
        <li
          key={id}
          id={id}
          aria-current={id === at || undefined}
          className="-mx-3 scroll-mt-16 px-3 py-3 aria-[current]:shadow-[inset_2px_0_var(--color-accent)]"
        >
          {turnAt(index)}
        </li>
      ))}
    </ol>
  );
  const timing = <Waterfall key={paging.page} spans={spans} firstRows={200} detailOf={({ turn }) => turnAt(turn)} />;
  const tabs = [
    { value: 'conversation', label: 'Conversation', content: conversation },
    { value: 'timing', label: 'Timing', content: timing },
  ];
  return (
    <div className="relative">
      <div className="-mr-4 sm:absolute sm:-top-2 sm:right-0">
        <UrlPager param="page" label="turns" paging={paging} />
      </div>
      <Tabs label="Parts of the session" tabs={tabs} value={tab} onChange={setTab} />
      {first + turns.length <= paging.total && (
        <Button
          className="mt-3 w-full"
          busy={loading}
          onClick={() => setParams({ page: paging.page + 1 }, { scroll: true })}
        >
          Read on from turn {formatCount(first + turns.length)}
        </Button>
      )}
    </div>
  );
}
