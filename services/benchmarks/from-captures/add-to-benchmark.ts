import { realpath } from 'node:fs/promises';
import { dirname, isAbsolute, relative } from 'node:path';
import { z } from 'zod';
import { workspaceRoot } from '@/adapters/env';
import { type BenchmarkTarget, writeBenchmark } from '@/adapters/files/benchmark-target';
import { shownPath } from '@/adapters/files/shown-path';
import { defaultModel } from '@/adapters/models/endpoint';
import type { Actor } from '@/core/access/actor';
import type { Assertion } from '@/core/benchmarks/assertions/assertion';
import type { Benchmark } from '@/core/benchmarks/benchmark';
import { checkPrompt, whyUntestable } from '@/core/benchmarks/from-captures/check-prompt';
import { mocksOf } from '@/core/benchmarks/from-captures/mocks';
import { missingSkills, promptEntry } from '@/core/benchmarks/from-captures/prompt-entry';
import { toYaml, withPrompt } from '@/core/benchmarks/from-captures/prompt-yaml';
import { suggestAssertions } from '@/core/benchmarks/from-captures/suggest-assertions';
import type { Turn } from '@/core/benchmarks/from-captures/turn';
import { parseBenchmark } from '@/core/benchmarks/parse-benchmark';
import { SkillgaugeError } from '@/core/errors';
import { EXAMPLE_MODEL } from '@/core/models/default-model';
import { evidentProvider } from '@/core/models/model-name';
import { parseInput } from '@/core/parse-input';
import { excerpt } from '@/core/text';
import type { Mock } from '@/core/tools/mock';
import { pg } from '@/db/client';
import type { CaptureRow } from '@/db/schema/captures';
import { findOwnedBenchmarks } from '@/services/access/file-owners';
import { requireCaptureRow } from '@/services/captures/query/capture-row';
import { findCheckout } from '@/services/skills/checkout';
import { listSkills } from '@/services/skills/list-skills';
import { benchmarkModel, loadTurn } from './load-turn';
import { writableBenchmark } from './writable-benchmark';

/** Choices only. The text that is written is always made here, from the capture. */
const choicesSchema = z.strictObject({
  path: z.string().trim().min(1, 'name a file').max(500),
  /** Places in the list of suggested assertions. */
  left_out: z.array(z.int()).max(100).default([]),
  reply_contains: z.string().trim().max(1000).default(''),
  result_lacks: z.string().trim().max(1000).default(''),
  mocks: z.boolean().default(true),
});

export type PromptChoices = z.input<typeof choicesSchema>;

export interface PromptOffer {
  /** Why this capture cannot become a test, in which case nothing else is offered. */
  obstacle: string | null;
  /** The start of the person's message. */
  text: string;
  /** How many earlier messages, and how many of the turn's earlier tool calls, are quoted with it. */
  quoted: { messages: number; calls: number };
  assertions: Assertion[];
  mocks: number;
  /** The workspace's benchmarks. */
  paths: string[];
  /** The one in the folder of the skill that was used, if there is one. */
  likeliest: string | null;
}

export interface PromptPreview {
  path: string;
  is_new: boolean;
  /** Exactly what the file gains. */
  added: string;
  /** The assertions that fail on the capture. A failing capture has at least one. */
  failing: string[];
  /** What limits the worth of the test there. */
  warnings: string[];
}

interface Source {
  row: CaptureRow;
  turn: Turn;
  mocks: Mock[];
  /** The skills that were at work, as far as this workspace has them. The last is the likeliest to blame. */
  skills: { name: string; path: string }[];
}

/** That of the capture itself, which an earlier turn may have loaded, comes last. */
function skillsAtWork({ active_skill }: CaptureRow, turn: Turn): string[] {
  const own = active_skill === null ? [] : [active_skill];
  return [...missingSkills(turn, own), ...own];
}

/** Or else the reason why the capture cannot become a test. */
async function loadSource(actor: Actor, id: string): Promise<Source | string> {
  const row = await requireCaptureRow(actor, id, 'change');
  const turn = await loadTurn(row);
  if (typeof turn === 'string') return turn;
  const skills: Source['skills'] = [];
  for (const name of skillsAtWork(row, turn)) {
    const known = (await listSkills(actor, { name })).filter(({ path }) => path);
    const entry = known.find(({ team }) => team === row.team) ?? known[0];
    const checkout = entry && (await findCheckout(actor, entry));
    if (checkout) skills.push({ name, path: await realpath(checkout.path) });
  }
  return whyUntestable(turn) ?? { row, turn, skills, mocks: mocksOf(turn.tool_calls, turn.tools, turn.earlier_calls) };
}

async function requireSource(actor: Actor, id: string): Promise<Source> {
  const source = await loadSource(actor, id);
  if (typeof source === 'string') throw new SkillgaugeError('invalid', source);
  return source;
}

/** The load of a skill that this workspace lacks is not offered, since a new benchmark could not list that skill. */
function offered(assertions: Assertion[], skills: Source['skills']): Assertion[] {
  return assertions.filter((one) => one.type !== 'skill_loaded' || skills.some(({ name }) => name === one.skill));
}

export async function offerPrompt(actor: Actor, id: string): Promise<PromptOffer> {
  const source = await loadSource(actor, id);
  if (typeof source === 'string') {
    const quoted = { messages: 0, calls: 0 };
    return { obstacle: source, text: '', quoted, assertions: [], mocks: 0, paths: [], likeliest: null };
  }
  const { row, turn, skills, mocks } = source;
  const paths = (await findOwnedBenchmarks())
    .filter(({ path, owner }) => /\.ya?ml$/.test(path) && (owner ?? row.team) === row.team)
    .map(({ path }) => path);
  const skill = skills.at(-1);
  const home = skill && shownPath(skill.path, await realpath(workspaceRoot()));
  return {
    obstacle: null,
    text: excerpt(turn.asked.join(' '), 300),
    quoted: {
      messages: turn.history.filter(({ tool }) => !tool).length,
      calls: turn.progress.filter(({ tool }) => tool).length,
    },
    assertions: offered(suggestAssertions(turn), skills),
    mocks: mocks.length,
    paths,
    likeliest: paths.find((path) => home && !isAbsolute(home) && dirname(path) === dirname(home)) ?? null,
  };
}

/** The captured model if a run can tell who serves it, and else the workspace's usual one. */
function modelFor(row: CaptureRow): string {
  const model = benchmarkModel(row);
  const isServed = model !== (row.requested_model ?? row.model ?? '') || evidentProvider(model);
  return isServed ? model : (defaultModel() ?? EXAMPLE_MODEL);
}

interface Composed {
  target: BenchmarkTarget;
  text: string;
  preview: PromptPreview;
}

/** The file with the prompt, once that is known to be a sound test. */
async function compose(actor: Actor, { row, turn, ...source }: Source, input: PromptChoices): Promise<Composed> {
  const { path, left_out, reply_contains, result_lacks, mocks } = parseInput(choicesSchema, input);
  const target = await writableBenchmark(actor, row.team, path);
  const suggested = suggestAssertions(turn);
  const unwanted = offered(suggested, source.skills).filter((_, index) => left_out.includes(index));
  const asserts = suggested.filter((one) => !unwanted.includes(one));
  if (result_lacks) asserts.push({ type: 'tool_result_not_contains', value: result_lacks });
  if (reply_contains) asserts.push({ type: 'response_contains', value: reply_contains });
  const listed = target.text === null ? source.skills.map(({ name }) => name) : target.skills;
  const prompt = promptEntry(turn, listed, asserts, mocks ? source.mocks : []);

  async function newFile(): Promise<{ text: string; added: string; benchmark: Benchmark }> {
    const skills = source.skills.map((skill) => ({
      ...skill,
      path: relative(dirname(target.file), skill.path).replaceAll('\\', '/'),
    }));
    const text = toYaml({
      model: modelFor(row),
      system_prompt: turn.system_prompt || undefined,
      skills: skills.length > 0 ? skills : undefined,
      prompts: [prompt],
    });
    return { text, added: text, benchmark: await parseBenchmark(text, target.path) };
  }

  const { text, added, benchmark } = await (target.text === null
    ? newFile()
    : withPrompt(target.text, target.path, prompt));
  const { failing, can_pass } = await checkPrompt(turn, benchmark);
  const lacking = skillsAtWork(row, turn).filter((name) => !listed.includes(name));
  const warnings: string[] = [];
  if (lacking.length > 0) {
    const advice = missingSkills(turn, listed).length > 0 ? ', and remove its recorded text from "progress"' : '';
    warnings.push(
      `The agent used ${lacking.map((name) => `"${name}"`).join(', ')}, which this benchmark lacks, so no load is asserted. To test edits of a skill, add it under "skills"${advice}.`,
    );
  }
  if (prompt.mocks && !can_pass)
    warnings.push(
      'No recorded call shows how to get this right, and mocks answer only recorded calls. For the test to pass, add a mock for the right call.',
    );
  return { target, text, preview: { path: target.path, is_new: target.text === null, added, failing, warnings } };
}

/** Nothing is written. It throws the reason if the prompt would not run there, or would not catch the failure. */
export async function previewPrompt(actor: Actor, id: string, choices: PromptChoices): Promise<PromptPreview> {
  return (await compose(actor, await requireSource(actor, id), choices)).preview;
}

/** Writes what was `shown`, or nothing. Two people who add to one file take turns. */
export async function addPrompt(
  actor: Actor,
  id: string,
  choices: PromptChoices,
  shown: string,
): Promise<{ path: string }> {
  const source = await requireSource(actor, id);
  return pg().begin(async (sql) => {
    await sql`select pg_advisory_xact_lock(hashtextextended('benchmark files', 0))`;
    const { target, text, preview } = await compose(actor, source, choices);
    if (preview.added !== shown)
      throw new SkillgaugeError('conflict', 'The file or the capture has changed. Look at the text again.');
    await writeBenchmark(target, text);
    return { path: target.path };
  });
}
