import { resolve } from 'node:path';
import type { Command } from 'commander';
import { addExamples } from '@/cli/options';
import { setExitCode } from '@/cli/output';
import { addFileOptions, type PresentOptions, prepareFiles, presentRun } from '@/cli/running/present-run';
import { loadRunResult } from '@/cli/running/run-result';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { startDatabase } from '@/services/database';
import { rescoreRun } from '@/services/running/rescore-run';

export function define(command: Command): void {
  addFileOptions(command)
    .argument('<run>', "a run's id or name")
    .argument('[file]', "the benchmark whose assertions to use (default: the run's own file, as it is now)")
    .option('--judge', 'call the judge for rubrics that are new or were never scored')
    .option('--verbose', 'show every prompt of a long benchmark')
    .action(async (ref: string, file: string | undefined, options: PresentOptions & { judge?: boolean }) => {
      await Promise.all([startDatabase(), prepareFiles(options)]);
      const { id } = await rescoreRun(LOCAL_ACTOR, ref, { file: file && resolve(file), judge: options.judge });
      setExitCode((await presentRun(await loadRunResult(id), options)).code);
    });
  addExamples(command, ['rescore nightly', 'rescore nightly stricter.yaml --judge']);
}
