import { writeFile } from 'node:fs/promises';
import { type Command, Option } from 'commander';
import { interruptSignal } from '@/cli/interrupt';
import { addExamples, dollars } from '@/cli/options';
import { note, report, setExitCode } from '@/cli/output';
import { comparisonExitCode, comparisonMarkdown, describeComparison } from '@/cli/reporters/comparison';
import { prepareFiles } from '@/cli/running/present-run';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { plural } from '@/core/format/number';
import { compareHref } from '@/core/links';
import { compareRuns } from '@/services/comparisons/compare-runs';
import { dashboardUrl } from '@/services/dashboard-address';
import { startDatabase } from '@/services/database';

interface CompareOptions {
  confirm?: boolean;
  budget?: number;
  markdown?: string;
}

async function compare(baseline: string, candidate: string, options: CompareOptions): Promise<void> {
  await prepareFiles(options);
  await startDatabase();
  const comparison = await compareRuns(LOCAL_ACTOR, {
    baseline,
    candidate,
    confirm: options.confirm ? 'both' : 'none',
    max_cost_usd: options.budget,
    signal: options.confirm ? interruptSignal() : undefined,
    onBatch: (side, ids) => note(`A fresh trial of ${plural(ids.length, 'changed prompt')} on the ${side}`),
  });
  if (options.markdown) await writeFile(options.markdown, comparisonMarkdown(comparison));
  const url = new URL(
    compareHref({ baseline: comparison.baseline.id, candidate: comparison.candidate.id }),
    await dashboardUrl(),
  );
  report(comparison, () => `${describeComparison(comparison)}\n${url}`);
  setExitCode(comparisonExitCode(comparison, options.confirm ?? false));
}

export function define(command: Command): void {
  const budget = new Option('--budget <usd>', "the cap for fresh trials (default: what is left of the candidate's)");
  command
    .argument('<baseline>', "a run's id or name")
    .argument('<candidate>', 'the run to judge against it')
    .option('--confirm', 'give newly failing and newly passing prompts fresh trials on both versions')
    .addOption(budget.argParser(dollars))
    .option('--markdown <file>', 'write a Markdown report')
    .action(compare);
  addExamples(command, ['compare release-4 nightly', 'compare release-4 nightly --confirm --budget 0.50']);
}
