import { join, resolve } from 'node:path';
import type { Command } from 'commander';
import { workspaceRoot } from '@/adapters/env';
import { createFiles } from '@/adapters/files/create-files';
import { shownPath } from '@/adapters/files/shown-path';
import { defaultModel, findEndpoint } from '@/adapters/models/endpoint';
import { addExamples } from '@/cli/options';
import { report, safeText } from '@/cli/output';
import { messageOf } from '@/core/errors';
import { EXAMPLE_MODEL } from '@/core/models/default-model';
import { STARTER_BENCHMARK, starterFiles } from '@/core/workspace/starter-files';

/** What the model still needs, such as its key. */
function lackOf(model: string): string | null {
  try {
    findEndpoint(model);
    return null;
  } catch (error) {
    return messageOf(error);
  }
}

export function define(command: Command): void {
  command.argument('[folder]', 'where to create it (default: the workspace)');
  command.option('--model <model>', "for the benchmark (default: the settings', else one whose key is set)");
  command.action(async (given: string | undefined, options: { model?: string }) => {
    const model = options.model?.trim() || defaultModel();
    const lack = lackOf(model);
    const folder = given === undefined ? workspaceRoot() : resolve(given);
    const { created, kept } = await createFiles(folder, starterFiles(model));
    const shown = (path: string): string => safeText(shownPath(join(folder, path)));
    report({ folder, benchmark: STARTER_BENCHMARK, model, created, kept }, () =>
      [
        ...created.map((path) => `Created ${shown(path)}`),
        ...kept.map((path) => `Kept    ${shown(path)} (it was already there)`),
        '',
        safeText(lack ? `${lack} Or change "model" in the benchmark.` : `The model is ${model}.`),
        `Next${folder === process.cwd() ? '' : `, in ${shown('.')}`}:`,
        `  skillgauge run ${STARTER_BENCHMARK}`,
      ].join('\n'),
    );
  });
  addExamples(command, ['init', `init my-skills --model ${EXAMPLE_MODEL}`]);
}
