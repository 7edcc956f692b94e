import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Command } from 'commander';
import { globSync } from 'tinyglobby';
import { workspaceRoot } from '@/adapters/env';
import { createFiles } from '@/adapters/files/create-files';
import { shownPath } from '@/adapters/files/shown-path';
import { defaultModel, findEndpoint } from '@/adapters/models/endpoint';
import { packagePath } from '@/adapters/package-files';
import { addExamples } from '@/cli/options';
import { report, safeText } from '@/cli/output';
import { messageOf } from '@/core/errors';
import { EXAMPLE_MODEL } from '@/core/models/default-model';
import { SCRIPT_EXAMPLE, STARTER_BENCHMARK, starterFiles, withModel } from '@/core/workspace/starter-files';

/** What the model still needs, such as its key. */
function missingFor(model: string): string | null {
  try {
    findEndpoint(model);
    return null;
  } catch (error) {
    return messageOf(error);
  }
}

const SCRIPT_BENCHMARK = `skills/${SCRIPT_EXAMPLE}/benchmark.yaml`;

/** The packaged example with a script, by the paths that it has in a workspace. */
function scriptExample(model: string): Record<string, string> {
  const paths = globSync(`skills/${SCRIPT_EXAMPLE}/**`, { cwd: packagePath() }).sort();
  const files = Object.fromEntries(paths.map((path) => [path, readFileSync(packagePath(path), 'utf8')]));
  return { ...files, [SCRIPT_BENCHMARK]: withModel(files[SCRIPT_BENCHMARK] ?? '', model) };
}

export function define(command: Command): void {
  command.argument('[folder]', 'where to create it (default: the workspace)');
  command.option('--model <model>', "for the benchmark (default: the settings', else one whose key is set)");
  command.option('--script', 'write a skill with a script, whose trials run in a sandbox');
  command.action(async (given: string | undefined, options: { model?: string; script?: boolean }) => {
    const model = options.model?.trim() || (defaultModel() ?? EXAMPLE_MODEL);
    const missing = missingFor(model);
    const folder = given === undefined ? workspaceRoot() : resolve(given);
    const benchmark = options.script ? SCRIPT_BENCHMARK : STARTER_BENCHMARK;
    const { created, kept } = await createFiles(folder, options.script ? scriptExample(model) : starterFiles(model));
    const shown = (path: string): string => safeText(shownPath(join(folder, path)));
    report({ folder, benchmark, model, created, kept }, () =>
      [
        ...created.map((path) => `Created ${shown(path)}`),
        ...kept.map((path) => `Kept    ${shown(path)} (it was already there)`),
        '',
        safeText(missing ? `${missing} Or change "model" in the benchmark.` : `The model is ${model}.`),
        `Next${folder === process.cwd() ? '' : `, in ${shown('.')}`}:`,
        `  skillgauge run ${benchmark}`,
      ].join('\n'),
    );
  });
  addExamples(command, ['init', 'init --script', `init my-skills --model ${EXAMPLE_MODEL}`]);
}
