import type { Command } from 'commander';
import { listInputFiles } from '@/adapters/files/input-files';
import { interruptSignal } from '@/cli/interrupt';
import { addExamples } from '@/cli/options';
import { EXIT, note, report, setExitCode } from '@/cli/output';
import { describeImport, showImportProgress } from '@/cli/reporters/import';
import { serverAccess } from '@/cli/server-access';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { messageOf } from '@/core/errors';
import { addReport, emptyReport, type ImportLabels, type ImportReport } from '@/core/importers/report';
import { startDatabase } from '@/services/database';
import { type Destination, databaseDestination, serverDestination } from '@/services/import/destination';
import { importFiles } from '@/services/import/import-files';
import { watchPaths } from '@/services/import/watch-paths';

interface Options extends ImportLabels {
  server?: string;
  watch?: boolean;
}

async function openDestination({ server, team, project }: Options): Promise<Destination> {
  if (server !== undefined) return serverDestination(serverAccess(server), { team, project });
  await startDatabase();
  return databaseDestination(LOCAL_ACTOR, { team, project });
}

async function importOnce(paths: string[], options: Options): Promise<ImportReport> {
  const files = listInputFiles(paths);
  const destination = await openDestination(options);
  const progress = showImportProgress();
  return importFiles(destination, files, { onProgress: progress.update }).finally(progress.clear);
}

async function importUntilInterrupted(paths: string[], options: Options): Promise<ImportReport> {
  const total = emptyReport();
  let first = true;
  await watchPaths(await openDestination(options), paths, {
    signal: interruptSignal(),
    onReport(round) {
      addReport(total, round);
      if (first || round.imported + round.rejected_count > 0) note(describeImport(round));
      if (first) note('Watching for changes. Press Ctrl-C to stop.');
      first = false;
    },
    onOutage: (error) => note(`Could not store, and will try again: ${messageOf(error)}`),
  });
  return total;
}

export function define(command: Command): void {
  command
    .argument('<path...>', 'files or folders, plain or packed with gzip or zstd; - reads standard input')
    .option('--team <name>', "the team that the captures go to (default: each line's own, else default)")
    .option('--project <name>', 'the project of every capture')
    .option('--server <url>', "send them to a team's server, with the key in SKILLGAUGE_KEY")
    .option('--watch', 'keep following the files and folders as they grow')
    .action(async (paths: string[], options: Options) => {
      const result = await (options.watch ? importUntilInterrupted : importOnce)(paths, options);
      report(result, () => describeImport(result));
      if (result.rejected_count > 0) setExitCode(EXIT.checkFailed);
    });
  addExamples(command, [
    'import captures.jsonl.gz --team search',
    'import ~/.claude/projects ~/.codex/sessions --watch',
    'import traces/ --server https://skillgauge.example.com',
  ]);
}
