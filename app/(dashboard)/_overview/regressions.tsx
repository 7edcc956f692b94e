import type { ReactNode } from 'react';
import { SimulatedBadge } from '@/components/capture/model-name';
import { Sparkline } from '@/components/chart/sparkline';
import { ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { StatusIcon } from '@/components/ui/status-icon';
import { TextLink } from '@/components/ui/text-link';
import { Time } from '@/components/viewer/time';
import type { Actor } from '@/core/access/actor';
import { isRegression } from '@/core/comparison/comparison';
import { compareHref } from '@/core/format/links';
import { plural } from '@/core/format/number';
import { isSimulatedModel } from '@/core/format/simulated';
import { listStandings } from '@/services/benchmarks/list-standings';

const MOST_SHOWN = 6;

/** The benchmarks whose last complete run was worse than its baseline. Nothing, until some run has had a baseline. */
export async function Regressions({ actor }: { actor: Actor }): Promise<ReactNode> {
  const compared = (await listStandings(actor)).flatMap(({ judged, brief, ...benchmark }) =>
    judged && brief ? { ...benchmark, judged, brief } : [],
  );
  if (compared.length === 0) return null;
  const regressed = compared.filter(({ brief }) => isRegression(brief.verdict));
  const description = `${regressed.length || 'None'} of ${plural(compared.length, 'benchmark')} with a baseline got worse in the last run.`;
  const all = (
    <ButtonLink size="sm" href="/benchmarks">
      All benchmarks
    </ButtonLink>
  );
  return (
    <Card
      title="Regressions"
      description={description}
      actions={all}
      flush
      className="[&:not(:has(li))>header]:border-0"
    >
      <ul className="divide-y">
        {regressed.slice(0, MOST_SHOWN).map(({ id, name, judged, brief, trend }) => (
          <li key={id}>
            <TextLink
              href={compareHref({ baseline: brief.baseline_id, candidate: judged.id })}
              className="flex items-center gap-2.5 px-4 py-2 -outline-offset-2 hover:bg-subtle"
            >
              <StatusIcon tone="bad" label="Regression" className="mt-0.5 self-start" />
              <span className="min-w-0 flex-1">
                <span className="flex items-center gap-1.5">
                  <span className="truncate font-medium">{name}</span>
                  {isSimulatedModel(judged.model) && <SimulatedBadge />}
                </span>
                <span className="block text-xs/5 text-muted">{brief.headline}</span>
              </span>
              <span className="flex items-center gap-6 text-xs text-muted max-sm:hidden">
                <Sparkline scores={trend} />
                <Time value={judged.created_at} />
              </span>
            </TextLink>
          </li>
        ))}
      </ul>
    </Card>
  );
}
