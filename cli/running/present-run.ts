import { EXIT, note, report } from '@/cli/output';
import { describeRun } from '@/cli/reporters/run';
import { type Gate, gateOf } from './gate';
import { type FileOptions, writeFiles } from './run-files';
import type { RunResult } from './run-result';

export interface PresentOptions extends FileOptions {
  verbose?: boolean;
}

/** Prints a run and writes its files. The JSON is one Run, with its siblings and comparison as further keys. */
export async function presentRun(result: RunResult, options: PresentOptions, against: boolean = false): Promise<Gate> {
  const gate = gateOf(result, against);
  const { run, setups, comparison, url } = result;
  const siblings = result.siblings.map((sibling) => ({
    ...sibling,
    comparison: setups.find((setup) => setup.run === sibling)?.comparison ?? null,
  }));
  report({ ...run, siblings, comparison, url }, () => describeRun(result, options.verbose));
  if (gate.code === EXIT.couldNotRun || gate.sibling) note(gate.reason);
  if (gate.code === EXIT.fine && !run.passed)
    note('The run fails its own thresholds, but with --against the verdict sets the exit code.');
  await writeFiles(options, result, gate);
  return gate;
}
