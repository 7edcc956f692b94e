import { Plug } from 'lucide-react';
import { type ReactNode, Suspense } from 'react';
import { attempt } from '@/app/_server/outcomes';
import { requireActor } from '@/app/_server/require-actor';
import { InlineCode } from '@/components/text/code-block';
import { ActionButton } from '@/components/ui/action-button';
import { Badge } from '@/components/ui/badge';
import { Card, EmptyState } from '@/components/ui/card';
import { Stat, Stats } from '@/components/ui/figures';
import { Notice } from '@/components/ui/notice';
import { Page } from '@/components/ui/page';
import { Time } from '@/components/viewer/time';
import type { Actor } from '@/core/access/actor';
import { sum } from '@/core/arithmetic';
import type { Load } from '@/core/connectors/connector';
import type { CheckedConnector } from '@/core/connectors/view';
import { formatCount, plural, UNKNOWN } from '@/core/format/number';
import { excerpt } from '@/core/text';
import { checkedConnectors } from '@/services/connectors/check-connectors';
import { checkNow } from './actions';
import { FindingCards } from './finding-cards';
import { ToolTable } from './tool-table';

function Status({ problem, checked_at }: Pick<CheckedConnector, 'problem' | 'checked_at'>): ReactNode {
  if (problem === null && checked_at === null) return <Badge>Not checked</Badge>;
  return (
    <Badge tone={problem === null ? 'good' : 'bad'} icon>
      {problem === null ? 'Ready' : 'Not ready'}
    </Badge>
  );
}

function ServerList({ connectors }: { connectors: CheckedConnector[] }): ReactNode {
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

function tokensOf(connectors: CheckedConnector[], wanted: Load): string {
  const loaded = connectors.filter(({ load }) => load === wanted);
  const counts = loaded.flatMap(({ listing }) => listing?.tokens ?? []);
  if (counts.length === 0 && loaded.length > 0) return UNKNOWN;
  return formatCount(sum(counts)) + (counts.length < loaded.length ? '+' : '');
}

function Registry({ actor, connectors }: { actor: Actor; connectors: CheckedConnector[] }): ReactNode {
  if (connectors.length === 0) {
    return (
      <Card>
        <EmptyState icon={<Plug />} title="No connectors yet">
          Bring in those of Claude Code, Codex or Gemini CLI with <InlineCode>skillgauge mcp import FILE</InlineCode>,
          or list them under <InlineCode>connectors</InlineCode> in skillgauge.yaml.
        </EmptyState>
      </Card>
    );
  }
  const servers = connectors.flatMap(({ listing }) => listing ?? []);
  const tools = servers.flatMap(({ name: server, tools }) => tools.map((tool) => ({ server, ...tool })));
  const ready = connectors.filter(({ problem, checked_at }) => problem === null && checked_at !== null);
  const checked = connectors.some(({ checked_at }) => checked_at !== null);
  return (
    <>
      {checked ? (
        <Stats>
          <Stat label="Ready" value={`${ready.length} of ${connectors.length}`} hint="At the last check" />
          <Stat label="Tools" value={servers.length > 0 ? formatCount(tools.length) : UNKNOWN} />
          <Stat label="Eager tokens" value={tokensOf(connectors, 'eager')} hint="Sent with every call" />
          <Stat label="Deferred tokens" value={tokensOf(connectors, 'deferred')} hint="Kept behind a search" />
        </Stats>
      ) : (
        <Notice title="Their tools have not been counted yet">
          {actor.admin ? 'Choose Check now, or run' : 'An admin can check them here, or run'}{' '}
          <InlineCode>skillgauge mcp audit</InlineCode>.
        </Notice>
      )}
      <ServerList connectors={connectors} />
      {tools.length > 0 && (
        <>
          <Card
            title="Tokens per tool"
            description="Name, description and input schema. Providers' own counts differ a little."
            flush
          >
            <ToolTable tools={tools} />
          </Card>
          <Suspense fallback={<Notice>Looking for tools that could be merged…</Notice>}>
            <FindingCards actor={actor} servers={servers} />
          </Suspense>
        </>
      )}
    </>
  );
}

export default async function ConnectorsPage(): Promise<ReactNode> {
  const actor = await requireActor();
  const found = await attempt(checkedConnectors(actor));
  const mayCheck = actor.admin && found.error === undefined && found.value.length > 0;
  return (
    <Page
      title="Connectors"
      description="The MCP servers in skillgauge.yaml, and what their tools cost."
      actions={mayCheck && <ActionButton action={checkNow}>Check now</ActionButton>}
    >
      {found.error === undefined ? (
        <Registry actor={actor} connectors={found.value} />
      ) : (
        <Notice tone="bad" title="The registry cannot be read">
          {found.error}
        </Notice>
      )}
    </Page>
  );
}
