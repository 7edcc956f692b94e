import { createWriteStream } from 'node:fs';
import { mkdir, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Command } from 'commander';
import { junitReport } from '@/cli/reporters/run-junit';
import { markdownReport, UNFINISHED_REPORT } from '@/cli/reporters/run-markdown';
import { LOCAL_ACTOR } from '@/core/access/actor';
import type { RunListing } from '@/core/runs/run';
import type { Gate } from './gate';
import type { RunResult } from './run-result';

export interface FileOptions {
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
  // An empty file could not be told from one of a skill's own.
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

export async function writeFiles({ out, junit, markdown }: FileOptions, result: RunResult, gate: Gate): Promise<void> {
  if (junit) await writeFile(junit, junitReport(result, gate));
  if (markdown) await writeFile(markdown, markdownReport(result, gate));
  if (out) for (const run of [result.run, ...result.siblings]) await writeCaptures(out, run);
}
