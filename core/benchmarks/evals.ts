import { basename, dirname, posix, resolve } from 'node:path';
import { z } from 'zod';
import { readYaml } from '@/core/yaml/read-yaml';
import { type Benchmark, benchmarkSchema } from './benchmark';
import type { FileCopy } from './input-files';

const sentence = z.string().trim().min(1);
const checks = z.array(z.union([sentence, z.object({ text: sentence }).transform(({ text }) => text)])).nullish();

/** Other tools keep keys of their own in these files, so unknown ones are passed over. */
const caseSchema = z
  .object({
    id: z.string().optional(),
    prompt: sentence.optional(),
    query: sentence.optional(),
    should_trigger: z.boolean().nullish(),
    expected_output: z.string().trim().nullish(),
    assertions: checks,
    expectations: checks,
    skill: sentence.optional(),
    files: z.array(sentence).nullish(),
  })
  .refine(({ prompt, query }) => prompt ?? query, 'a case needs a "prompt" or a "query"')
  .refine(
    ({ assertions, expectations, expected_output, should_trigger }) =>
      assertions?.length || expectations?.length || expected_output || typeof should_trigger === 'boolean',
    'nothing to check; add "assertions", "expectations", "expected_output" or "should_trigger"',
  )
  .transform(({ prompt, query = '', ...rest }) => ({ ...rest, prompt: prompt ?? query }));

const casesSchema = z
  .array(caseSchema)
  .min(1)
  .superRefine((cases, context) => {
    const seen = new Set<string>();
    for (const [index, { id }] of cases.entries()) {
      if (id === undefined) continue;
      const message = `duplicate id "${id}"; give each case its own`;
      if (seen.has(id)) context.addIssue({ code: 'custom', path: [index, 'id'], message });
      seen.add(id);
    }
  });

const evalsSchema = z.union([
  z.object({ skill_name: sentence.optional(), evals: casesSchema }),
  casesSchema.transform((evals) => ({ skill_name: undefined, evals })),
]);

export type Evals = z.infer<typeof evalsSchema>;

/** A JSON file with `prompts` is a benchmark file, since JSON is YAML too. */
export function isEvalsFile(text: string, file: string): boolean {
  return /\.json$/i.test(file) && (/^\s*\[/.test(text) || (/"evals"\s*:/.test(text) && !/"prompts"\s*:/.test(text)));
}

export function readEvals(text: string, file: string): Evals {
  return readYaml(text, file, evalsSchema);
}

/** What only the files around an evals.json can tell. */
export interface EvalsSurroundings {
  /** For each `skill` that a case names, its path relative to the file. */
  skill_paths: ReadonlyMap<string, string>;
  /** The skill that the file belongs to, relative to the file. */
  own_path: string;
  /** By its path, the name of each skill that a `should_trigger` is about. */
  names: ReadonlyMap<string, string>;
  /** Whether any of the skills has a `scripts` folder, which is of no use without a shell. */
  has_scripts: boolean;
}

/** The skill that the file belongs to, relative to the file. */
export function ownSkillFolder(file: string): string {
  return basename(dirname(file)) === 'evals' ? '..' : '.';
}

/** An input file goes by its own name, unless the prompt gives its whole path or another file has that name. */
function inputCopies(files: string[], prompt: string, skillFolder: string): FileCopy[] {
  const paths = [...new Set(files.map((path) => posix.normalize(path.replaceAll('\\', '/'))))];
  const names = paths.map((path) => posix.basename(path));
  return paths.map((path) => {
    const name = posix.basename(path);
    const isWhole = prompt.includes(path) || names.indexOf(name) !== names.lastIndexOf(name);
    return { from: posix.join(skillFolder, path), to: isWhole ? path : name };
  });
}

/**
 * Each check becomes a rubric, and a case without checks is judged on its `expected_output`. One that has only
 * `should_trigger` ends once the agent has chosen. The format names no model.
 */
export function evalsToBenchmark(
  { skill_name, evals }: Evals,
  file: string,
  model: string,
  surroundings?: EvalsSurroundings,
): Benchmark {
  const own = surroundings?.own_path ?? ownSkillFolder(file);
  const pathOf = (skill?: string): string =>
    skill === undefined ? own : (surroundings?.skill_paths.get(skill) ?? skill);
  const prompts = evals.map((entry) => {
    const { id, prompt, expected_output, assertions, expectations, should_trigger, skill, files } = entry;
    const reference = expected_output || undefined;
    const listed = [...(assertions ?? []), ...(expectations ?? [])].map((value) => ({
      type: 'rubric',
      value,
      reference,
    }));
    const whole = reference ? [{ type: 'rubric', value: `The agent's work fits this description: ${reference}` }] : [];
    const rubrics = listed.length > 0 ? listed : whole;
    const name = surroundings?.names.get(pathOf(skill)) ?? skill_name ?? basename(resolve(file, '..', pathOf(skill)));
    const load = { type: should_trigger ? 'skill_loaded' : 'skill_not_loaded', skill: name };
    const copies = inputCopies(files ?? [], prompt, own);
    const note = `Input files, in your working folder: ${copies.map(({ to }) => to).join(', ')}`;
    return {
      id,
      ...(copies.length > 0 ? { text: `${prompt}\n\n${note}`, files: copies } : { text: prompt }),
      asserts: typeof should_trigger === 'boolean' ? [load, ...rubrics] : rubrics,
      routing_only: rubrics.length === 0 || undefined,
      route: should_trigger === false ? undefined : skill && basename(skill),
    };
  });
  const skills = [...new Set(evals.map(({ skill }) => pathOf(skill)))].map((path) => ({ path }));
  const shell = (surroundings?.has_scripts && prompts.some(({ routing_only }) => !routing_only)) || undefined;
  return readYaml(JSON.stringify({ project: skill_name, model, shell, skills, prompts }), file, benchmarkSchema);
}
