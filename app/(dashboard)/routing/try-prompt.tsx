'use client';

import { type ReactNode, useState } from 'react';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Input, onFields } from '@/components/ui/input';
import { Notice } from '@/components/ui/notice';
import { useAction } from '@/components/ui/use-action';
import { formatRatio } from '@/core/format/number';
import type { Method, Routing } from '@/core/routing/routing';
import type { Target } from '@/services/routing/view-routing';
import { routePrompt } from './actions';

function Answer({ routing: { route, rival, decided_by, candidates } }: { routing: Routing }): ReactNode {
  if (route === null) return <Notice>Nothing matches this prompt.</Notice>;
  const top = candidates[0]?.score || 1;
  return (
    <>
      <Notice tone={rival ? 'warn' : 'good'}>
        {rival ? `A close call between ${route} and ${rival}.` : `It goes to ${route}.`}
        {decided_by && ` The word “${decided_by}” decides.`}
      </Notice>
      <ol className="flex flex-col gap-1.5 text-xs tabular-nums">
        {candidates.map(({ name, score, jaccard }) => (
          <li key={name} className="flex items-center gap-3">
            <span className="flex-1 truncate">{name}</span>
            <span className="h-1.5 w-1/5 rounded-full bg-hover">
              <span className="block h-full rounded-full bg-series-1" style={{ width: `${(100 * score) / top}%` }} />
            </span>
            {formatRatio(score)}
            <span className="text-muted">Jaccard {formatRatio(jaccard)}</span>
          </li>
        ))}
      </ol>
    </>
  );
}

export function TryPrompt({ target, method }: { target: Target; method: Method }): ReactNode {
  const [routing, setRouting] = useState<Routing>();
  const { run, busy, error } = useAction(routePrompt, setRouting);

  return (
    <Card title="Try a prompt" description="See where it would go. No model is called.">
      <div className="flex flex-col gap-3">
        <form onSubmit={onFields((form) => run(target, method, String(form.get('prompt'))))} className="flex gap-2">
          <Input
            name="prompt"
            aria-label="Prompt"
            placeholder="What a user might ask"
            required
            maxLength={20_000}
            className="flex-1"
          />
          <Button type="submit" variant="primary" busy={busy}>
            Route
          </Button>
        </form>
        {error ? <Notice tone="bad">{error}</Notice> : routing && <Answer routing={routing} />}
      </div>
    </Card>
  );
}
