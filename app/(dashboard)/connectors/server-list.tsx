import type { ReactNode } from 'react';
import { CodeBlock } from '@/components/text/code-block';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { Time } from '@/components/viewer/time';
import { isLoginProblem, loginCommand } from '@/core/connectors/login';
import type { CheckedConnector } from '@/core/connectors/view';
import { plural } from '@/core/format/number';
import { excerpt } from '@/core/text';

function Status({ problem, checked_at }: Pick<CheckedConnector, 'problem' | 'checked_at'>): ReactNode {
  if (problem === null && checked_at === null) return <Badge>Not checked</Badge>;
  if (isLoginProblem(problem))
    return (
      <Badge tone="warn" icon>
        Needs login
      </Badge>
    );
  return (
    <Badge tone={problem === null ? 'good' : 'bad'} icon>
      {problem === null ? 'Ready' : 'Not ready'}
    </Badge>
  );
}

function Problem({ name, problem }: { name: string; problem: string }): ReactNode {
  if (isLoginProblem(problem)) {
    return (
      <div className="max-w-xl space-y-1.5">
        <p className="first-letter:uppercase">
          {problem.split('. Run `')[0]}. Run this in the workspace, on the machine that runs Skillgauge:
        </p>
        <CodeBlock code={loginCommand(name)} />
      </div>
    );
  }
  const [reason, ...output] = problem.split(' It wrote: ');
  return (
    <div className="space-y-1.5">
      <p className="text-bad first-letter:uppercase">{reason}</p>
      {output.length > 0 && <CodeBlock code={output.join(' It wrote: ')} />}
    </div>
  );
}

function ServerRow({ connector }: { connector: CheckedConnector }): ReactNode {
  const { name, load, target, needs, listing, problem, checked_at, logged_in } = connector;
  return (
    <li className="flex flex-wrap items-start gap-x-6 gap-y-1 px-4 py-3">
      <div className="min-w-0 flex-1 basis-64 space-y-1 wrap-anywhere">
        <div className="flex flex-wrap items-center gap-2">
          <h3 className="font-medium">{name}</h3>
          <Status problem={problem} checked_at={checked_at} />
          <Badge tone={load === 'eager' ? 'neutral' : 'accent'}>{load}</Badge>
          {logged_in && !isLoginProblem(problem) && <Badge>Logged in</Badge>}
        </div>
        <p className="font-mono text-xs text-muted">{excerpt(target, 200)}</p>
        {problem !== null && <Problem name={name} problem={problem} />}
        {problem === null && needs.length > 0 && <p className="text-xs text-muted">Uses {needs.join(', ')}</p>}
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
  );
}

export function ServerList({ connectors }: { connectors: CheckedConnector[] }): ReactNode {
  return (
    <Card title="Servers" flush>
      <ul className="divide-y">
        {connectors.map((connector) => (
          <ServerRow key={connector.name} connector={connector} />
        ))}
      </ul>
    </Card>
  );
}
