import type { ReactNode } from 'react';
import { SimulatedBadge } from '@/components/capture/model-name';
import { Sparkline } from '@/components/chart/sparkline';
import { ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { StatusIcon } from '@/components/ui/status-icon';
import { TextLink } from '@/components/ui/text-link';
import { Time } from '@/components/viewer/time';
import type { Actor } from '@/core/access/actor';
import type { RunListing } from '@/core/benchmark/run';
import { standingOf } from '@/core/benchmark/run-findings';
import { isRegression } from '@/core/comparison/comparison';
import { compareHref, runHref } from '@/core/format/links';
import { plural } from '@/core/format/number';
import { isSimulatedModel } from '@/core/format/simulated';
import { type BenchmarkStanding, listStandings } from '@/services/benchmarks/list-standings';

const MOST_SHOWN = 5;

interface Concern {
  benchmark: BenchmarkStanding;
  run: RunListing;
  regressed: boolean;
  text: string;
  href: string;
}

/** A regression that is run again is unchanged, and stays in view by failing. Imported runs set themselves no bar. */
function concernOf(benchmark: BenchmarkStanding): Concern | [] {
  const { judged: run, brief } = benchmark;
  if (run && brief && isRegression(brief.verdict)) {
    const href = compareHref({ baseline: brief.baseline_id, candidate: run.id });
    return { benchmark, run, regressed: true, text: brief.headline, href };
  }
  if (!run || run.passed || run.origin === 'imported') return [];
  return { benchmark, run, regressed: false, text: standingOf(run), href: runHref(run.id) };
}

/** By each benchmark's last complete run. It renders nothing until there is one. */
export async function Regressions({ actor }: { actor: Actor }): Promise<ReactNode> {
  const judged = (await listStandings(actor)).filter((benchmark) => benchmark.judged);
  if (judged.length === 0) return null;
  const concerns = judged.flatMap(concernOf).sort((a, b) => +b.regressed - +a.regressed);
  const regressions = concerns.filter(({ regressed }) => regressed).length;
  const failing = concerns.length - regressions;
  const others = failing > 0 ? `, and ${plural(failing, 'is', 'are')} failing with no new regression` : '';
  const description = `Of ${plural(judged.length, 'benchmark')}, ${regressions || 'none'} regressed in the last run${others}.`;
  const all = (
    <ButtonLink size="sm" href="/benchmarks">
      All benchmarks
    </ButtonLink>
  );
  return (
    <Card
      title="Regressions and failing benchmarks"
      description={description}
      actions={all}
      flush
      className="[&:not(:has(li))>header]:border-0"
    >
      <ul className="divide-y">
        {concerns.slice(0, MOST_SHOWN).map(({ benchmark: { id, name, trend }, run, regressed, text, href }) => (
          <li key={id}>
            <TextLink href={href} className="flex items-center gap-2.5 px-4 py-2 -outline-offset-2 hover:bg-subtle">
              <StatusIcon
                tone={regressed ? 'bad' : 'warn'}
                label={regressed ? 'Regressed' : 'Failing'}
                className="mt-0.5 self-start"
              />
              <span className="min-w-0 flex-1">
                <span className="flex items-center gap-1.5">
                  <span className="truncate font-medium">{name}</span>
                  {isSimulatedModel(run.model) && <SimulatedBadge />}
                </span>
                <span className="block text-xs/5 text-muted first-letter:uppercase">{text}</span>
              </span>
              <span className="flex items-center gap-6 text-xs text-muted max-sm:hidden">
                <Sparkline scores={trend} />
                <Time value={run.created_at} />
              </span>
            </TextLink>
          </li>
        ))}
      </ul>
    </Card>
  );
}
