import { join, resolve } from 'node:path';
import type { Command } from 'commander';
import { workspaceRoot } from '@/adapters/env';
import { createFiles } from '@/adapters/files/create-files';
import { shownPath } from '@/adapters/files/shown-path';
import { addExamples } from '@/cli/options';
import { report, safeText } from '@/cli/output';
import { STARTER_BENCHMARK, starterFiles } from '@/core/workspace/starter-files';

export function define(command: Command): void {
  command.argument('[folder]', 'where to create it (default: the workspace)').action(async (given?: string) => {
    const folder = given === undefined ? workspaceRoot() : resolve(given);
    const { created, kept } = await createFiles(folder, starterFiles());
    const shown = (path: string): string => safeText(shownPath(join(folder, path)));
    report({ folder, benchmark: STARTER_BENCHMARK, created, kept }, () =>
      [
        ...created.map((path) => `Created ${shown(path)}`),
        ...kept.map((path) => `Kept    ${shown(path)} (it was already there)`),
        '',
        `Set OPENAI_API_KEY, or change "model" in the benchmark. Then${folder === process.cwd() ? '' : `, in ${shown('.')}`}:`,
        `  skillgauge run ${STARTER_BENCHMARK}`,
      ].join('\n'),
    );
  });
  addExamples(command, ['init', 'init my-skills']);
}
