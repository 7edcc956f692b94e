import { CircleCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { capturesHref } from '@/app/(dashboard)/captures/params';
import { FailureTable } from '@/app/(dashboard)/failures/failure-table';
import { CaptureLine } from '@/components/capture/capture-line';
import { SimulatedBadge } from '@/components/capture/model-name';
import { resolveRange } from '@/components/filters/range-params';
import { Card, EmptyState } from '@/components/ui/card';
import { TextLink } from '@/components/ui/text-link';
import { Time } from '@/components/viewer/time';
import type { Actor } from '@/core/access/actor';
import { isSimulatedModel } from '@/core/models/simulated';
import { listCaptures } from '@/services/captures/list-captures';
import { listFailureGroups } from '@/services/failures/list-failure-groups';
import { rangeHref, rangeOf, type Scope } from './tile';

export async function TopCauses({ actor, range, tz }: Scope): Promise<ReactNode> {
  const filters = rangeOf({ range, tz });
  const groups = await listFailureGroups(actor, { ...resolveRange(filters, tz), routine: false, limit: 4 });
  if (groups.length === 0) return null;
  return (
    <Card title="Top causes of failure" more={{ href: rangeHref('/failures', filters), label: 'All causes' }} flush>
      <FailureTable groups={groups} filters={filters} />
    </Card>
  );
}

export async function RecentFailures({ actor }: { actor: Actor }): Promise<ReactNode> {
  const { items } = await listCaptures(actor, { failing: true, routine: false, limit: 4 });
  return (
    <Card
      title="Recent failures"
      more={{
        href: capturesHref({ failing: items.length > 0 || null }),
        label: items.length > 0 ? 'All failing captures' : 'All captures',
      }}
      flush
    >
      {items.length === 0 && (
        <EmptyState icon={<CircleCheck />} title="Nothing is failing">
          Provider errors, failed tool calls and failed assertions will show here. Routine ones, such as red tests, are
          set aside.
        </EmptyState>
      )}
      <ul className="divide-y">
        {items.map((capture) => (
          <li key={capture.id}>
            <TextLink
              href={capturesHref({ failing: true, capture: capture.id })}
              className="flex items-center justify-between gap-4 px-4 py-2 -outline-offset-2 hover:bg-subtle"
            >
              <CaptureLine capture={capture} />
              <span className="flex flex-col items-end text-xs/5 text-muted">
                <Time value={capture.timestamp} />
                {isSimulatedModel(capture.model ?? capture.requested_model) ? (
                  <SimulatedBadge model={capture.model ?? capture.requested_model} />
                ) : (
                  <span className="max-w-24 truncate">{capture.team}</span>
                )}
              </span>
            </TextLink>
          </li>
        ))}
      </ul>
    </Card>
  );
}
