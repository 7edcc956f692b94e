// Error rates and model calls of verdicts, by simulation: npx tsx bench/verdicts.ts [COMPARISONS] [SEED] [REACHED]
// REACHED, from 0 to 1, turns replay on: it is the share of trials that the change reaches.
import { table } from '@/cli/table';
import { formatShare } from '@/core/format/number';
import { type Scenario, simulate } from '@/testing/verdict-simulation';

const [comparisons = 2000, firstSeed = 1, reached] = process.argv.slice(2).map(Number);

const scenarios = [9, 50].flatMap((prompts): Array<Omit<Scenario, 'last_prompt'>> => {
  const half = Math.floor(prompts / 2);
  return [
    { prompts, flaky: 0, pass_rate: 1 },
    { prompts, flaky: Math.floor(half / 2), pass_rate: 0.5 },
    ...([0.2, 0.5, 0.8, 'mixed'] as const).map((pass_rate) => ({ prompts, flaky: half, pass_rate })),
    { prompts, flaky: half, pass_rate: 0.5, partial: true },
  ];
});

let seed = firstSeed;
const rows: string[][] = [];
for (const scenario of scenarios.map((each) => ({ ...each, reached }))) {
  const same = await simulate({ ...scenario, last_prompt: 1 }, comparisons, seed++);
  const broken = await simulate({ ...scenario, last_prompt: 0 }, comparisons, seed++);
  const mostly = await simulate({ ...scenario, last_prompt: 0.1 }, comparisons, seed++);
  const shares = [
    same.regressed,
    broken.last_prompt_broken,
    mostly.last_prompt_broken,
    same.calls,
    broken.calls,
    broken.calls_with_stored_baseline,
  ];
  rows.push([
    `${scenario.prompts}`,
    `${scenario.flaky}`,
    `${scenario.pass_rate}${scenario.partial ? ', partial' : ''}`,
    ...shares.map(formatShare),
  ]);
}
const headings = [
  'False alarms',
  'Caught',
  'Caught at 10%',
  'Calls, no change',
  'Calls, one broken',
  'With a stored baseline',
];
console.log(table(['Prompts', 'Flaky', 'Pass rate', ...headings], rows));
