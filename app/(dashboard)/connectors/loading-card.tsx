import type { ReactNode } from 'react';
import { LoadingTable } from '@/components/run/loading-table';
import { InlineCode } from '@/components/text/code-block';
import { Card } from '@/components/ui/card';
import { TextLink } from '@/components/ui/text-link';
import { Time } from '@/components/viewer/time';
import type { Actor } from '@/core/access/actor';
import type { ServerLoading } from '@/core/comparisons/connector-loading';
import type { ConnectorView } from '@/core/connectors/view';
import { runHref } from '@/core/links';
import { listLoading } from '@/services/history/list-loading';

type Registered = Pick<ConnectorView, 'name' | 'load'>;

function Result({ result, registered }: { result: ServerLoading; registered: Registered[] }): ReactNode {
  const { servers, connectors, winner, headline, run } = result;
  const others = connectors.filter((name) => !servers.includes(name));
  const toChange = registered.filter(({ name, load }) => winner !== null && servers.includes(name) && load !== winner);
  return (
    <li>
      <div className="space-y-1 px-4 py-3 wrap-anywhere">
        <h3 className="font-medium">{servers.join(', ')}</h3>
        <p>
          {headline}{' '}
          {toChange.length > 0 && (
            <>
              Set <InlineCode>load: {winner}</InlineCode> on {toChange.map(({ name }) => name).join(', ')} to use it.
            </>
          )}
        </p>
        <p className="text-xs text-muted">
          From <TextLink href={runHref(run.id)}>{run.name}</TextLink>, <Time value={run.created_at} />
          {others.length > 0 && `, which loaded ${others.join(', ')} the same way`}
        </p>
      </div>
      <LoadingTable comparison={result} />
    </li>
  );
}

/** Which way of loading won for each server, in the newest runs that compared them. */
export async function LoadingCard({
  actor,
  registered,
}: {
  actor: Actor;
  registered: Registered[];
}): Promise<ReactNode> {
  const results = await listLoading(actor);
  const untried = registered.filter(({ name }) => !results.some(({ servers }) => servers.includes(name)));
  if (results.length + untried.length === 0) return null;
  return (
    <Card
      title="Best way to load"
      description="Eager sends every schema, deferred lets the model search for tools, and code lets it call them from JavaScript."
      flush
    >
      <ul className="divide-y">
        {results.map((result) => (
          <Result key={result.run.id} result={result} registered={registered} />
        ))}
        {untried.length > 0 && (
          <li className="px-4 py-3 text-muted wrap-anywhere">
            Not compared yet: {untried.map(({ name }) => name).join(', ')}. List a server under a benchmark’s{' '}
            <InlineCode>connectors</InlineCode>, and run{' '}
            <InlineCode>skillgauge run FILE --baseline eager,deferred,code</InlineCode>.
          </li>
        )}
      </ul>
    </Card>
  );
}
