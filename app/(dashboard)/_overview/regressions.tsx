import { cache, type ReactNode } from 'react';
import { SimulatedBadge } from '@/components/capture/model-name';
import { Sparkline } from '@/components/chart/sparkline';
import { Card } from '@/components/ui/card';
import { TextLink } from '@/components/ui/text-link';
import { StatusIcon } from '@/components/ui/tone';
import { Time } from '@/components/viewer/time';
import type { Actor } from '@/core/access/actor';
import { formatCount, formatScore, plural, UNKNOWN } from '@/core/format/number';
import { compareHref, runHref } from '@/core/links';
import type { RunListing } from '@/core/runs/run';
import { type BenchmarkStanding, listStandings } from '@/services/history/list-standings';
import { Tile } from './tile';

const MOST_SHOWN = 4;

interface Concern {
  benchmark: BenchmarkStanding;
  run: RunListing;
  regressed: boolean;
  text: string;
  href: string;
}

/** Imported runs set themselves no bar. */
function concernOf(benchmark: BenchmarkStanding): Concern | [] {
  const { judged: run, regression, failing_agents } = benchmark;
  if (run && regression) {
    const href = compareHref({ baseline: regression.outcome.baseline_id, candidate: regression.run_id });
    return { benchmark, run, regressed: true, text: regression.outcome.headline, href };
  }
  const failing = run?.passed ? failing_agents[0] : run;
  if (!failing || failing.origin === 'imported') return [];
  const { id, variant, score, prompts_passed, prompts_failed } = failing;
  const passed = `${formatCount(prompts_passed)} of ${plural(prompts_passed + prompts_failed, 'prompt')} passed`;
  const text = `Failing${variant ? ` on ${variant}` : ''}: ${passed}, score ${formatScore(score)}`;
  return { benchmark, run: failing, regressed: false, text, href: runHref(id) };
}

interface Standing {
  benchmarks: number;
  /** Regressions first. */
  concerns: Concern[];
  regressions: number;
}

/** By each benchmark's last complete run. */
const loadStanding: (actor: Actor) => Promise<Standing> = cache(async (actor) => {
  const judged = (await listStandings(actor)).filter((benchmark) => benchmark.judged);
  const concerns = judged.flatMap(concernOf).sort((a, b) => +b.regressed - +a.regressed);
  return { benchmarks: judged.length, concerns, regressions: concerns.filter(({ regressed }) => regressed).length };
});

export async function RegressionsTile({ actor }: { actor: Actor }): Promise<ReactNode> {
  const { benchmarks, concerns, regressions } = await loadStanding(actor);
  const failing = concerns.filter(({ run }) => !run.passed && run.origin !== 'imported').length;
  const hint =
    failing > 0
      ? `${formatCount(failing)} of ${plural(benchmarks, 'benchmark')} failing`
      : `In ${plural(benchmarks, 'benchmark')}`;
  return (
    <Tile
      label="Regressions"
      href="/benchmarks"
      urgency={regressions > 0 && 'bad'}
      hint={benchmarks > 0 ? hint : 'No benchmark has run yet'}
    >
      {benchmarks > 0 ? formatCount(regressions) : UNKNOWN}
    </Tile>
  );
}

export async function Regressions({ actor }: { actor: Actor }): Promise<ReactNode> {
  const { concerns } = await loadStanding(actor);
  if (concerns.length === 0) return null;
  return (
    <Card title="Regressions and failing benchmarks" more={{ href: '/benchmarks', label: 'All benchmarks' }} flush>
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
                  <SimulatedBadge model={run.model} />
                </span>
                <span className="block text-xs/5 text-muted">{text}</span>
              </span>
              <span className="flex flex-col items-end self-start text-xs/5 text-muted max-sm:hidden">
                <Time value={run.created_at} />
                {regressed && <Sparkline scores={trend} />}
              </span>
            </TextLink>
          </li>
        ))}
      </ul>
    </Card>
  );
}
