import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import type { Command } from 'commander';
import { addCaptureFilters, addExamples } from '@/cli/options';
import { isJsonOutput, note } from '@/cli/output';
import { LOCAL_ACTOR } from '@/core/access/actor';
import type { CaptureFilters } from '@/core/captures/filters';
import { systemCode } from '@/core/errors';
import { plural } from '@/core/format/number';
import { exportLines } from '@/services/captures/export-captures';
import { startDatabase } from '@/services/database';

async function* lines(filters: CaptureFilters, asArray: boolean): AsyncIterable<string> {
  let count = 0;
  for await (const capture of exportLines(LOCAL_ACTOR, filters)) {
    for (const [at, line] of capture.entries())
      yield asArray ? `${count + at === 0 ? '[' : ','}\n${line}` : `${line}\n`;
    count++;
  }
  if (asArray) yield count === 0 ? '[]\n' : '\n]\n';
  note(`Exported ${plural(count, 'capture')}.`);
}

export function define(command: Command): void {
  addCaptureFilters(command)
    .option('--out <file>', 'write to this file, not to standard output')
    .action(async ({ out, ...filters }: CaptureFilters & { out?: string }) => {
      await startDatabase();
      const output = out ? createWriteStream(out, { mode: 0o600 }) : process.stdout;
      await pipeline(lines(filters, isJsonOutput()), output, { end: Boolean(out) }).catch((error: unknown) => {
        // A reader such as `head` has seen enough.
        if (systemCode(error) !== 'EPIPE') throw error;
      });
    });
  addExamples(command, [
    'export --team search --from 2027-01-01 > january.jsonl',
    'export --failing | gzip > failing.jsonl.gz',
  ]);
}
