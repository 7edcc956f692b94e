import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import type { Tone } from '@/components/ui/tone';
import type { Actor } from '@/core/access/actor';
import { formatRatio, plural } from '@/core/format/number';
import type { Pair } from '@/core/routing/routing';
import { may } from '@/services/authorize';
import { FixDialog } from './dialogs';

const MOST_PAIRS = 8;

function Words({ label, words = [], tone }: { label: string; words?: string[]; tone: Tone }): ReactNode {
  return (
    <div className="min-w-0">
      <dt className="truncate text-xs text-muted">{label}</dt>
      <dd className="mt-1 flex flex-wrap gap-1 text-xs text-muted">
        {words.length === 0 && 'None found'}
        {words.map((word) => (
          <Badge key={word} tone={tone}>
            {word}
          </Badge>
        ))}
      </dd>
    </div>
  );
}

export function ConflictList({ actor, team, pairs }: { actor: Actor; team: string; pairs: Pair[] }): ReactNode {
  return (
    <ul className="divide-y">
      {pairs.slice(0, MOST_PAIRS).map(({ a, b, similarity, jaccard, prompts, collide, tell_a, tell_b, fix }) => (
        <li key={`${a} ${b}`} className="px-4 py-3">
          <div className="flex flex-wrap items-start justify-between gap-2">
            <div className="min-w-0">
              <h3 className="font-medium wrap-anywhere">
                {a} <span className="font-normal text-muted">and</span> {b}
              </h3>
              <p className="text-xs text-muted">
                {plural(prompts, 'prompt')} at risk · similarity {formatRatio(similarity)} · Jaccard{' '}
                {formatRatio(jaccard)}
              </p>
            </div>
            {fix && may(actor, 'change', team) && <FixDialog team={team} rival={fix.skill === a ? b : a} {...fix} />}
          </div>
          <dl className="mt-2 grid gap-x-6 gap-y-2 md:grid-cols-3">
            <Words label="Words that collide" words={collide} tone="warn" />
            <Words label={`Would point to ${a}`} words={tell_a} tone="neutral" />
            <Words label={`Would point to ${b}`} words={tell_b} tone="neutral" />
          </dl>
        </li>
      ))}
      {pairs.length > MOST_PAIRS && (
        <li className="px-4 py-3 text-muted">And {plural(pairs.length - MOST_PAIRS, 'less important pair')}.</li>
      )}
    </ul>
  );
}
