import type { Command } from 'commander';
import { listInputFiles } from '@/adapters/files/input-files';
import { interruptSignal } from '@/cli/interrupt';
import { addExamples } from '@/cli/options';
import { EXIT, note, progressLine, report, safeText, setExitCode } from '@/cli/output';
import { serverAccess } from '@/cli/server-access';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { messageOf } from '@/core/errors';
import { formatBytes, formatCount, plural } from '@/core/format/number';
import { addReport, emptyReport, type ImportLabels, type ImportReport } from '@/core/importers/report';
import { startDatabase } from '@/services/database';
import { type Destination, databaseDestination, serverDestination } from '@/services/import/destination';
import { type ImportProgress, importFiles } from '@/services/import/import-files';
import { watchPaths } from '@/services/import/watch-paths';

const REJECTIONS_SHOWN = 20;
const PASSED_OVER_SHOWN = 5;

function describeImport({ imported, duplicates, rejected, rejected_count, passed_over }: ImportReport): string {
  const lines = rejected.slice(0, REJECTIONS_SHOWN).map(({ file, line, reason }) => `${file}:${line}: ${reason}`);
  const unshown = rejected_count - lines.length;
  if (unshown > 0) lines.push(`… and ${formatCount(unshown)} more; --json lists ${formatCount(rejected.length)}.`);
  if (passed_over.length > 0) {
    const names = passed_over.slice(0, PASSED_OVER_SHOWN).join(', ');
    const more = passed_over.length > PASSED_OVER_SHOWN ? ', …' : '';
    lines.push(`Passed over ${plural(passed_over.length, 'file')} without captures, logs or traces: ${names}${more}`);
  }
  const counts = [
    plural(imported, 'capture'),
    plural(duplicates, 'duplicate'),
    `${formatCount(rejected_count)} rejected`,
  ];
  return safeText([...lines, `Imported ${counts.join('; ')}.`].join('\n'));
}

function describeProgress({ bytes, total_bytes, report: { imported } }: ImportProgress): string {
  const total = total_bytes >= bytes ? ` of ${formatBytes(total_bytes)}` : '';
  return `Read ${formatBytes(bytes)}${total}; imported ${plural(imported, 'capture')}`;
}

interface Options extends ImportLabels {
  server?: string;
  watch?: boolean;
}

async function openDestination({ server, team, project, user }: Options): Promise<Destination> {
  if (server !== undefined) return serverDestination(serverAccess(server), { team, project, user });
  await startDatabase();
  return databaseDestination(LOCAL_ACTOR, { team, project, user });
}

async function importOnce(paths: string[], options: Options): Promise<ImportReport> {
  const files = listInputFiles(paths);
  const destination = await openDestination(options);
  const line = progressLine();
  const onProgress = (progress: ImportProgress): void => line.show(() => describeProgress(progress));
  return importFiles(destination, files, { onProgress }).finally(line.clear);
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
    .option('--user <name>', 'the person of every capture; it also labels those that are stored without one')
    .option('--server <url>', "send them to a team's server, with the key in SKILLGAUGE_KEY")
    .option('--watch', 'keep following the files and folders as they grow')
    .action(async (paths: string[], options: Options) => {
      const result = await (options.watch ? importUntilInterrupted : importOnce)(paths, options);
      report(result, describeImport);
      if (result.rejected_count > 0) setExitCode(EXIT.checkFailed);
    });
  addExamples(command, [
    'import captures.jsonl.gz --team search',
    'import ~/.claude/projects ~/.codex/sessions --user dev@example.com --watch',
    'import traces/ --server https://skillgauge.example.com',
  ]);
}
