import { realpath } from 'node:fs/promises';
import { dirname, isAbsolute, relative } from 'node:path';
import { z } from 'zod';
import { workspaceRoot } from '@/adapters/env';
import { type BenchmarkTarget, writeBenchmark } from '@/adapters/files/benchmark-target';
import { shownPath } from '@/adapters/files/shown-path';
import { defaultModel } from '@/adapters/models/endpoint';
import type { Actor } from '@/core/access/actor';
import type { Assertion } from '@/core/benchmarks/assertions/assertion';
import { mocksOf } from '@/core/benchmarks/from-captures/mocks';
import { type PromptEntry, toYaml, withPrompt, wordingOf } from '@/core/benchmarks/from-captures/prompt-yaml';
import { suggestAssertions } from '@/core/benchmarks/from-captures/suggest-assertions';
import type { Turn } from '@/core/benchmarks/from-captures/turn';
import { parseBenchmark } from '@/core/benchmarks/parse-benchmark';
import { SkillgaugeError } from '@/core/errors';
import { EXAMPLE_MODEL } from '@/core/models/default-model';
import { parseInput } from '@/core/parse-input';
import { latestSkill } from '@/core/skills/loads';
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
  mocks: z.boolean().default(true),
});

export type PromptChoices = z.input<typeof choicesSchema>;

export interface PromptOffer {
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
  /** What would keep the prompt from passing there. */
  warning: string | null;
}

interface Source {
  row: CaptureRow;
  turn: Turn;
  /** The skill that it used, if this workspace has it. */
  skill: { name: string; path: string } | null;
}

async function loadSource(actor: Actor, id: string): Promise<Source> {
  const row = await requireCaptureRow(actor, id, 'change');
  const turn = await loadTurn(row);
  if (!turn)
    throw new SkillgaugeError(
      'invalid',
      'What the user asked was not kept with this capture, so it cannot be a prompt.',
    );
  const name = latestSkill([], turn.tool_calls);
  const known = name === null ? [] : (await listSkills(actor, { name })).filter(({ path }) => path);
  const entry = known.find(({ team }) => team === row.team) ?? known[0];
  const checkout = entry && (await findCheckout(actor, entry));
  return { row, turn, skill: name && checkout ? { name, path: await realpath(checkout.path) } : null };
}

export async function offerPrompt(actor: Actor, id: string): Promise<PromptOffer> {
  const { row, turn, skill } = await loadSource(actor, id);
  const paths = (await findOwnedBenchmarks())
    .filter(({ path, owner }) => /\.ya?ml$/.test(path) && (owner ?? row.team) === row.team)
    .map(({ path }) => path);
  const home = skill && shownPath(skill.path, await realpath(workspaceRoot()));
  const likeliest = paths.find((path) => home && !isAbsolute(home) && dirname(path) === dirname(home)) ?? null;
  return { assertions: suggestAssertions(turn), mocks: mocksOf(turn.tool_calls, turn.tools).length, paths, likeliest };
}

async function compose(
  actor: Actor,
  { row, turn, skill }: Source,
  input: PromptChoices,
): Promise<{ target: BenchmarkTarget; text: string; added: string }> {
  const { path, left_out, reply_contains, mocks } = parseInput(choicesSchema, input);
  const target = await writableBenchmark(actor, row.team, path);
  const asserts = suggestAssertions(turn).filter((_, index) => !left_out.includes(index));
  if (reply_contains) asserts.push({ type: 'response_contains', value: reply_contains });
  const canned = mocks ? mocksOf(turn.tool_calls, turn.tools) : [];
  const prompt: PromptEntry = { ...wordingOf(turn.asked), asserts, mocks: canned.length > 0 ? canned : undefined };
  if (target.text !== null) return { target, ...(await withPrompt(target.text, target.path, prompt)) };

  const text = toYaml({
    model: benchmarkModel(row) || (defaultModel() ?? EXAMPLE_MODEL),
    system_prompt: turn.system_prompt || undefined,
    skills: skill ? [{ ...skill, path: relative(dirname(target.file), skill.path).replaceAll('\\', '/') }] : undefined,
    prompts: [prompt],
  });
  await parseBenchmark(text, target.path);
  return { target, text, added: text };
}

/** Nothing is written. */
export async function previewPrompt(actor: Actor, id: string, choices: PromptChoices): Promise<PromptPreview> {
  const source = await loadSource(actor, id);
  const { target, added } = await compose(actor, source, choices);
  const used = latestSkill([], source.turn.tool_calls);
  const isListed = used === null || (target.text === null ? source.skill !== null : target.skills.includes(used));
  const warning = isListed
    ? null
    : `The agent used the skill "${used}", which this benchmark lacks. Add it under "skills".`;
  return { path: target.path, is_new: target.text === null, added, warning };
}

/** Writes what was `shown`, or nothing. Two people who add to one file take turns. */
export async function addPrompt(
  actor: Actor,
  id: string,
  choices: PromptChoices,
  shown: string,
): Promise<{ path: string }> {
  const source = await loadSource(actor, id);
  return pg().begin(async (sql) => {
    await sql`select pg_advisory_xact_lock(hashtextextended('benchmark files', 0))`;
    const { target, text, added } = await compose(actor, source, choices);
    if (added !== shown)
      throw new SkillgaugeError('conflict', 'The file or the capture has changed. Look at the text again.');
    await writeBenchmark(target, text);
    return { path: target.path };
  });
}
