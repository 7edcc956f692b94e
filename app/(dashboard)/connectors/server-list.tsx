import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { Time } from '@/components/viewer/time';
import type { CheckedConnector } from '@/core/connectors/view';
import { plural } from '@/core/format/number';
import { excerpt } from '@/core/text';

function Status({ problem, checked_at }: Pick<CheckedConnector, 'problem' | 'checked_at'>): ReactNode {
  if (problem === null && checked_at === null) return <Badge>Not checked</Badge>;
  return (
    <Badge tone={problem === null ? 'good' : 'bad'} icon>
      {problem === null ? 'Ready' : 'Not ready'}
    </Badge>
  );
}

export function ServerList({ connectors }: { connectors: CheckedConnector[] }): ReactNode {
  return (
    <Card title="Servers" flush>
      <ul className="divide-y">
        {connectors.map(({ name, load, target, needs, listing, problem, checked_at }) => (
          <li key={name} className="flex flex-wrap items-start gap-x-6 gap-y-1 px-4 py-3">
            <div className="min-w-0 flex-1 basis-64 space-y-1 wrap-anywhere">
              <div className="flex flex-wrap items-center gap-2">
                <h3 className="font-medium">{name}</h3>
                <Status problem={problem} checked_at={checked_at} />
                <Badge tone={load === 'deferred' ? 'accent' : 'neutral'}>{load}</Badge>
              </div>
              <p className="font-mono text-xs text-muted">{excerpt(target, 200)}</p>
              {problem !== null && <p className="text-bad first-letter:uppercase">{problem}</p>}
              {problem === null && needs.length > 0 && <p className="text-xs text-muted">Needs {needs.join(', ')}</p>}
            </div>
            <div className="tabular-nums sm:text-right">
              {listing && (
                <p>
                  <span className="font-medium">{plural(listing.tokens, 'token')}</span> in{' '}
                  {plural(listing.tools.length, 'tool')}
                </p>
              )}
              {checked_at && (
                <p className="text-xs text-muted">
                  Checked <Time value={checked_at} />
                </p>
              )}
            </div>
          </li>
        ))}
      </ul>
    </Card>
  );
}
