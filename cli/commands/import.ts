import type { Command } from 'commander';
import { findAgentLogs, listAgentLogs } from '@/adapters/clients/agent-logs';
import { listInputFiles } from '@/adapters/files/input-files';
import { followLogs } from '@/cli/follow-logs';
import { addExamples } from '@/cli/options';
import { EXIT, note, progressLine, report, setExitCode } from '@/cli/output';
import { describeAgentLogs, describeImport, describeProgress } from '@/cli/reporters/import';
import { serverAccess } from '@/cli/server-access';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { SkillgaugeError } from '@/core/errors';
import type { ImportLabels, ImportReport } from '@/core/importers/report';
import { startDatabase } from '@/services/database';
import { type Destination, databaseDestination, serverDestination } from '@/services/import/destination';
import { type ImportProgress, importFiles } from '@/services/import/import-files';
import { sentFiles } from '@/services/import/sent-files';

interface Options extends ImportLabels {
  agentLogs?: boolean;
  server?: string;
  watch?: boolean;
}

async function openDestination({ server, watch, team, project, user }: Options): Promise<Destination> {
  const labels = { team, project, user };
  if (server !== undefined) {
    const access = serverAccess(server);
    return { ...serverDestination(access, labels), ...(watch && sentFiles(access, labels)) };
  }
  await startDatabase();
  return databaseDestination(LOCAL_ACTOR, labels);
}

async function importOnce(paths: string[], options: Options): Promise<ImportReport> {
  const files = options.agentLogs ? listAgentLogs() : listInputFiles(paths);
  const destination = await openDestination(options);
  const line = progressLine();
  const onProgress = (progress: ImportProgress): void => line.show(() => describeProgress(progress));
  return importFiles(destination, files, { onProgress }).finally(line.clear);
}

async function importUntilInterrupted(paths: string[], options: Options): Promise<ImportReport> {
  return followLogs(await openDestination(options), options.agentLogs ? listAgentLogs : paths, {
    onCaughtUp: () => note('Watching for changes. Press Ctrl-C to stop.'),
  });
}

export function define(command: Command): void {
  command
    .argument('[path...]', 'files or folders, plain or packed with gzip or zstd; - reads standard input')
    .option(
      '--agent-logs',
      'in place of paths: the logs of Claude Code, Codex, Gemini CLI and opencode on this machine',
    )
    .option('--team <name>', "the team that the captures go to (default: each line's own, else default)")
    .option('--project <name>', 'the project of every capture')
    .option('--user <name>', 'the person of every capture; it also labels those that are stored without one')
    .option('--server <url>', "send them to a team's server, with the key in SKILLGAUGE_KEY")
    .option('--watch', 'keep following the files and folders as they grow')
    .action(async (paths: string[], options: Options) => {
      if (paths.length > 0 === Boolean(options.agentLogs)) {
        throw new SkillgaugeError('invalid', "Give either files and folders, or --agent-logs for this machine's logs.");
      }
      if (options.agentLogs) note(describeAgentLogs(findAgentLogs()));
      const result = await (options.watch ? importUntilInterrupted : importOnce)(paths, options);
      report(result, describeImport);
      if (result.rejected_count > 0) setExitCode(EXIT.checkFailed);
    });
  addExamples(command, [
    'import captures.jsonl.gz --team search',
    'import --agent-logs --user dev@example.com --watch',
    'import traces/ --server https://skillgauge.example.com',
  ]);
}
