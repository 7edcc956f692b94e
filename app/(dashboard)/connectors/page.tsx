import { Plug } from 'lucide-react';
import { type ReactNode, Suspense } from 'react';
import { attempt } from '@/app/_server/outcomes';
import { requireActor } from '@/app/_server/require-actor';
import { InlineCode } from '@/components/text/code-block';
import { ActionButton } from '@/components/ui/action-button';
import { ButtonLink } from '@/components/ui/button';
import { Card, EmptyState } from '@/components/ui/card';
import { Stat, Stats } from '@/components/ui/figures';
import { Notice } from '@/components/ui/notice';
import { Page } from '@/components/ui/page';
import type { Actor } from '@/core/access/actor';
import { sum } from '@/core/arithmetic';
import type { Load } from '@/core/connectors/connector';
import type { CheckedConnector } from '@/core/connectors/view';
import { formatCount, UNKNOWN } from '@/core/format/number';
import { checkedConnectors } from '@/services/connectors/check-connectors';
import { checkNow } from './actions';
import { FindingCards } from './finding-cards';
import { HowToAdd, HowToExport } from './how-to';
import { LoadingCard } from './loading-card';
import { ServerList } from './server-list';
import { ToolTable } from './tool-table';

function tokensOf(connectors: CheckedConnector[], ...wanted: Load[]): string {
  const loaded = connectors.filter(({ load }) => wanted.includes(load));
  const counts = loaded.flatMap(({ listing }) => listing?.tokens ?? []);
  if (counts.length === 0 && loaded.length > 0) return UNKNOWN;
  return formatCount(sum(counts)) + (counts.length < loaded.length ? '+' : '');
}

function Registry({ actor, connectors }: { actor: Actor; connectors: CheckedConnector[] }): ReactNode {
  if (connectors.length === 0) {
    return (
      <>
        <Card>
          <EmptyState icon={<Plug />} title="No connectors yet">
            List your MCP servers once, to see what their tools cost, test them in benchmarks and hand them to Claude
            Code, Codex or Gemini CLI.
          </EmptyState>
        </Card>
        <LoadingCard actor={actor} registered={[]} />
        <HowToAdd />
      </>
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
          <Stat
            label="Deferred tokens"
            value={tokensOf(connectors, 'deferred', 'code')}
            hint="Kept behind a search or code"
          />
        </Stats>
      ) : (
        <Notice title="Their tools have not been counted yet">
          {actor.admin ? 'Choose Check now, or run' : 'An admin can check them here, or run'}{' '}
          <InlineCode>skillgauge mcp audit</InlineCode>.
        </Notice>
      )}
      <ServerList connectors={connectors} />
      <LoadingCard actor={actor} registered={connectors} />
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
      <div id="add" className="scroll-mt-16">
        <HowToAdd />
      </div>
      <HowToExport />
    </>
  );
}

export default async function ConnectorsPage(): Promise<ReactNode> {
  const actor = await requireActor();
  const found = await attempt(checkedConnectors(actor));
  const hasSome = found.error === undefined && found.value.length > 0;
  return (
    <Page
      title="Connectors"
      description="The MCP servers in skillgauge.yaml, and what their tools cost."
      actions={
        hasSome && (
          <>
            <ButtonLink href="#add">Add or export</ButtonLink>
            {actor.admin && <ActionButton action={checkNow}>Check now</ActionButton>}
          </>
        )
      }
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
