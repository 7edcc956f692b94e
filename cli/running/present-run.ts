import { createWriteStream } from 'node:fs';
import { mkdir, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Command } from 'commander';
import { EXIT, note, report } from '@/cli/output';
import { describeRun } from '@/cli/reporters/run';
import { junitReport } from '@/cli/reporters/run-junit';
import { markdownReport, UNFINISHED_REPORT } from '@/cli/reporters/run-markdown';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { compareLoading } from '@/core/comparisons/connector-loading';
import type { RunListing } from '@/core/runs/run';
import { type Gate, gateOf } from './gate';
import type { RunResult } from './run-result';

interface FileOptions {
  out?: string;
  junit?: string;
  markdown?: string;
}

export function addFileOptions(command: Command): Command {
  return command
    .option('--out <folder>', "write each run's capture JSONL there")
    .option('--junit <file>', 'write a JUnit XML report')
    .option('--markdown <file>', 'write a Markdown report');
}

/** Before a run, so that a path that cannot be written costs nothing, and no earlier report outlives a failure. */
export async function prepareFiles({ out, junit, markdown }: FileOptions): Promise<void> {
  if (out) await mkdir(out, { recursive: true });
  for (const file of [junit, markdown]) {
    if (!file) continue;
    await mkdir(dirname(file), { recursive: true });
    await writeFile(file, '');
  }
  // An empty report would not be recognised as a result file, and could be taken for part of a skill.
  if (markdown && (await stat(markdown)).isFile()) await writeFile(markdown, UNFINISHED_REPORT);
}

async function writeCaptures(folder: string, { id, name }: RunListing): Promise<void> {
  const { exportLines } = await import('@/services/captures/export-captures');
  const file = `${name
    .replace(/[^\p{L}\p{N}_.-]+/gu, '-')
    .slice(0, 60)
    .replace(/^[.-]+|-+$/g, '')}.${id.slice(0, 8)}.jsonl`;
  async function* lines(): AsyncIterable<string> {
    for await (const capture of exportLines(LOCAL_ACTOR, { run: id })) yield* capture.map((line) => `${line}\n`);
  }
  await pipeline(lines(), createWriteStream(join(folder, file)));
}

async function writeFiles({ out, junit, markdown }: FileOptions, result: RunResult, gate: Gate): Promise<void> {
  if (junit) await writeFile(junit, junitReport(result, gate));
  if (markdown) await writeFile(markdown, markdownReport(result, gate));
  if (out) for (const run of [result.run, ...result.siblings]) await writeCaptures(out, run);
}

export interface PresentOptions extends FileOptions {
  verbose?: boolean;
}

/** Prints a run and writes its files. The JSON is one Run, with its siblings and comparisons as further keys. */
export async function presentRun(result: RunResult, options: PresentOptions, against: boolean = false): Promise<Gate> {
  const gate = gateOf(result, against);
  const { run, setups, comparison, url } = result;
  const siblings = result.siblings.map((sibling) => ({
    ...sibling,
    comparison: setups.find((setup) => setup.run === sibling)?.comparison ?? null,
  }));
  const loading = compareLoading([run, ...siblings]);
  report({ ...run, siblings, comparison, loading, url }, () => describeRun(result, options.verbose));
  if (gate.code === EXIT.couldNotRun || gate.sibling) note(gate.reason);
  if (gate.code === EXIT.fine && !run.passed)
    note('The run fails its own thresholds, but with --against the verdict sets the exit code.');
  await writeFiles(options, result, gate);
  return gate;
}
