import type { ReactNode } from 'react';
import { Card } from '@/components/ui/card';
import { Disclosure } from '@/components/ui/disclosure';
import { TextLink } from '@/components/ui/text-link';
import type { Actor } from '@/core/access/actor';
import { ADVICE, type ServerTools } from '@/core/connectors/audit/audit';
import { formatRatio, plural } from '@/core/format/number';
import { captureHref } from '@/core/links';
import { excerpt } from '@/core/text';
import { findingsFor } from '@/services/connectors/check-connectors';

const SHOWN = 5;

interface FindingCardProps {
  title: string;
  advice: string;
  none: string;
  items: { tools: string; detail: ReactNode }[];
}

function FindingList({ items }: Pick<FindingCardProps, 'items'>): ReactNode {
  return (
    <ul className="divide-y">
      {items.map(({ tools, detail }) => (
        <li key={tools} className="px-4 py-2.5 text-xs wrap-anywhere">
          <p className="font-mono">{tools}</p>
          <p className="mt-0.5 text-muted">{detail}</p>
        </li>
      ))}
    </ul>
  );
}

function FindingCard({ title, advice, none, items }: FindingCardProps): ReactNode {
  return (
    <Card title={title} description={advice} flush>
      {items.length === 0 ? (
        <p className="px-4 py-3 text-muted">{none}</p>
      ) : (
        <FindingList items={items.slice(0, SHOWN)} />
      )}
      {items.length > SHOWN && (
        <Disclosure
          summary={`${items.length - SHOWN} more`}
          className="border-t"
          summaryClassName="px-4 py-2 text-muted"
        >
          <FindingList items={items.slice(SHOWN)} />
        </Disclosure>
      )}
    </Card>
  );
}

export async function FindingCards({ actor, servers }: { actor: Actor; servers: ServerTools[] }): Promise<ReactNode> {
  const { overlaps, rest_mirrors, sequences } = await findingsFor(actor, servers);
  return (
    <div className="grid items-start gap-4 xl:grid-cols-3">
      <FindingCard
        title="Overlapping descriptions"
        advice={ADVICE.overlaps}
        none="No two descriptions read alike."
        items={overlaps.map(({ a, b, similarity }) => ({
          tools: `${a.server}/${a.tool} and ${b.server}/${b.tool}`,
          detail: `Similarity ${formatRatio(similarity)}`,
        }))}
      />
      <FindingCard
        title="Tools that mirror REST endpoints"
        advice={ADVICE.rest_mirrors}
        none="No resource has a tool for each operation."
        items={rest_mirrors.map(({ server, resource, tools, tokens }) => ({
          tools: `${server}: ${resource}`,
          detail: `${plural(tokens, 'token')} in ${plural(tools.length, 'tool')}: ${excerpt(tools.join(', '), 120)}`,
        }))}
      />
      <FindingCard
        title="Calls that recur together"
        advice={ADVICE.sequences}
        none="None in recent traffic."
        items={sequences.map(({ tools, count, sessions, capture_id }) => ({
          tools: tools.join(' → '),
          detail: (
            <>
              {plural(count, 'time')} in {plural(sessions, 'session')} ·{' '}
              <TextLink href={captureHref(capture_id)} className="link underline">
                See one
              </TextLink>
            </>
          ),
        }))}
      />
    </div>
  );
}
