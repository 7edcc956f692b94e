// A model's answer is untrusted. A test is built anew from the few keys below, none of which can reach a host, a
// variable, a connector or a file of this machine.
import { posix } from 'node:path';
import { z } from 'zod';
import { needsFiles } from '@/core/benchmarks/assertions/folder-assertions';
import { parseBenchmark } from '@/core/benchmarks/parse-benchmark';
import { messageOf } from '@/core/errors';
import { asArray, asObject, asText, isObject, type JsonObject, tryParseJson } from '@/core/json';
import type { Part } from '@/core/records/capture';
import { AGENT_TOOLS, READ_SKILL, SEARCH_TOOLS } from '@/core/records/tool-names';
import { escapeRegExp, excerpt, storableText } from '@/core/text';
import type { StoredTest } from './draft';
import { ASSERTION_TYPES, DRAFT_TOOL, type DraftBrief, WANTED } from './draft-request';

const message = z.string().trim().min(1).max(10_000);

const path = z
  .string()
  .max(200)
  .regex(/^[^\\\p{Cc}]*[^\\/\p{Cc}]$/u, "give a file's path, with forward slashes")
  .refine((given) => !/^(?:\/|~|\.\.?(?:\/|$))/.test(posix.normalize(given)), "it must stay inside the task's folder");

const files = z
  .array(z.strictObject({ path, content: z.string().max(100_000).default('') }))
  .max(30)
  .transform((list) => list.map(({ path, content }) => ({ to: path, content })));

const script = z
  .string()
  .max(20_000)
  .refine((given) => !given.includes('SKILLS_DIR'), "it may not use the skill's files, since one run lacks them");

const taskSchema = z.strictObject({
  id: z.unknown().optional(),
  text: message,
  files: files.optional(),
  setup: script.optional(),
  mocks: z
    .array(
      z.strictObject({
        tool: z.string().refine((tool) => ![...AGENT_TOOLS, SEARCH_TOOLS].includes(tool), 'this tool cannot be mocked'),
        contains: message.optional(),
        result: z.union([z.string(), z.array(z.unknown()), z.record(z.string(), z.unknown())]).default(''),
        status: z.int().optional(),
        description: message.optional(),
      }),
    )
    .max(30)
    .optional(),
  asserts: z
    .array(
      z.strictObject({
        type: z.enum(ASSERTION_TYPES),
        path: path.optional(),
        value: z.union([z.string().max(2000), z.number().transform(String)]).optional(),
        run: script.optional(),
        files: files.optional(),
        tool: z.string().optional(),
        contains: message.optional(),
        negate: z.literal(true).optional(),
      }),
    )
    .min(1)
    .max(20),
});

const requestSchema = z.strictObject({ text: message, should_load: z.boolean() });

/** Some models fill in every optional key, with a value that says nothing. */
function withoutBlanks(value: unknown): JsonObject {
  const isBlank = (given: unknown): boolean =>
    given === null || given === '' || given === false || (Array.isArray(given) && given.length === 0);
  const entries = Object.entries(asObject(value)).filter(([, given]) => !isBlank(given));
  const isNested = (key: string, given: unknown): given is unknown[] =>
    (key === 'asserts' || key === 'mocks') && Array.isArray(given);
  return Object.fromEntries(
    entries.map(([key, given]) => [key, isNested(key, given) ? given.map(withoutBlanks) : given]),
  );
}

function parsed<Schema extends z.ZodType>(schema: Schema, given: unknown): z.output<Schema> {
  const { data, error } = schema.safeParse(given);
  if (!error) return data;
  throw new Error(
    error.issues.map((issue) => [z.core.toDotPath(issue.path), issue.message].filter(Boolean).join(': ')).join('; '),
  );
}

/** A check that looks for one of the skill's scripts by name cannot pass without the skill, however good the work. */
function namesOwnScript({ asserts, ...given }: z.output<typeof taskSchema>, { files }: DraftBrief['skill']): boolean {
  const names = (part: unknown, name: string): boolean =>
    new RegExp(`(?<![\\w-])${escapeRegExp(name)}(?!\\w)`).test(
      JSON.stringify(part)
        .replace(/\\+\./g, '.')
        .replace(/\\[nt]/g, ' '),
    );
  const verifiers = asserts.flatMap(({ files = [] }) => files.map(({ to }) => to));
  return files
    .flatMap(({ path }) => (/^scripts\/.*[^_]\.\w+$/.test(path) ? posix.basename(path) : []))
    .some((name) => names(asserts, name) && !names([given, verifiers], name));
}

async function taskEntry(id: string, given: unknown, { skill, programs }: DraftBrief): Promise<JsonObject> {
  const { id: _, ...task } = parsed(taskSchema, withoutBlanks(given));
  if (programs === null && (task.files || task.setup || task.asserts.some(needsFiles)))
    throw new Error('it needs a folder, and this machine has no sandbox');
  const ownNames = skill.files.map((file) => posix.basename(file.path));
  const isAboutSkill = ({ tool, contains = '' }: { tool?: string; contains?: string }): boolean =>
    tool === READ_SKILL || ownNames.includes(posix.basename(contains));
  if (task.asserts.some(isAboutSkill) || namesOwnScript(task, skill))
    throw new Error("it checks for the use of the skill's own files, which says nothing of the result");
  const entry = { id, ...task };
  await parseBenchmark(JSON.stringify({ model: 'any', prompts: [entry] }), 'task').catch((error: unknown) => {
    throw new Error(messageOf(error).replace(/^task:\d+: (?:prompts\[0\]\.?)?/gm, ''));
  });
  return entry;
}

async function testOf(
  head: Pick<StoredTest, 'id' | 'kind'>,
  given: unknown,
  build: () => Promise<JsonObject>,
): Promise<StoredTest> {
  const text = storableText(excerpt(asText(asObject(given).text) ?? '', 2000));
  const test = {
    ...head,
    text,
    as_written: JSON.stringify(given).slice(0, 20_000).toWellFormed(),
    capture_id: null,
    needs_work: false,
  };
  try {
    return { ...test, outcome: 'waiting', note: null, entry: await build() };
  } catch (error) {
    return { ...test, outcome: 'dropped', note: `It is not valid: ${excerpt(messageOf(error), 400)}`, entry: null };
  }
}

/** Some models send a long list as JSON in a string. */
function listIn(answers: JsonObject[], key: string): unknown[] {
  return answers.flatMap(({ [key]: given }) => asArray(typeof given === 'string' ? tryParseJson(given) : given));
}

function idOf(given: unknown): string {
  const words = (asText(asObject(given).id) ?? '').toLowerCase().match(/[a-z\d]+/g) ?? ['task'];
  return words.join('-').slice(0, 50);
}

/** The tests of `brief.earlier`, with those of this reply added. One that was dropped gives way to a new one of its id. */
export async function readAnswer(parts: readonly Part[], brief: DraftBrief): Promise<StoredTest[]> {
  const answers = parts.flatMap((part) =>
    part.type === 'tool_call' && part.name === DRAFT_TOOL.name && isObject(part.arguments) ? [part.arguments] : [],
  );
  const tests = new Map(brief.earlier.map((test) => [test.id, test]));
  const kept = (): StoredTest[] => [...tests.values()].filter(({ outcome }) => outcome !== 'dropped');
  const isKnown = (given: unknown): boolean =>
    brief.earlier.some((test) => test.outcome !== 'dropped' && test.text === asObject(given).text);
  const isFree = (id: string): boolean =>
    !tests.has(id) || brief.earlier.some((test) => test === tests.get(id) && test.outcome === 'dropped');
  function freeId(stem: string, first: string): string {
    let id = first;
    for (let number = 2; !isFree(id); number++) id = `${stem}-${number}`;
    return id;
  }
  const hasRoom = (isTask: boolean, most: number): boolean =>
    kept().filter(({ kind }) => (kind === 'task') === isTask).length < most;

  // Each test is paid for, so a model that writes far more than it was asked for is cut short.
  const most = { tasks: 2 * WANTED.tasks, requests: 2 * WANTED.requests };
  for (const given of listIn(answers, 'tasks').slice(0, most.tasks)) {
    if (isKnown(given) || !hasRoom(true, most.tasks)) continue;
    const id = freeId(idOf(given), idOf(given));
    tests.set(id, await testOf({ id, kind: 'task' }, given, () => taskEntry(id, given, brief)));
  }
  for (const given of listIn(answers, 'requests').slice(0, most.requests)) {
    const isRepeat = kept().some(({ kind, text }) => kind !== 'task' && text === asObject(given).text);
    if (isRepeat || !hasRoom(false, most.requests)) continue;
    const kind = asObject(given).should_load === false ? 'should_not_load' : 'should_load';
    const stem = kind.replaceAll('_', '-');
    const id = freeId(stem, `${stem}-1`);
    const build = async (): Promise<JsonObject> => {
      const { text, should_load } = parsed(requestSchema, given);
      const asserts = [{ type: should_load ? 'skill_loaded' : 'skill_not_loaded', skill: brief.skill.name }];
      return { id, text, routing_only: true, asserts };
    };
    tests.set(id, await testOf({ id, kind }, given, build));
  }
  return [...tests.values()];
}

/** Whether the model should be asked once more: a task was dropped, or there is no task or no request to load the skill. */
export function hasGaps(tests: readonly StoredTest[]): boolean {
  const has = (wanted: StoredTest['kind']): boolean =>
    tests.some(({ kind, outcome }) => kind === wanted && outcome !== 'dropped');
  return (
    !has('task') || !has('should_load') || tests.some(({ kind, outcome }) => kind === 'task' && outcome === 'dropped')
  );
}
