import { createHash } from 'node:crypto';
import type { BenchmarkPrompt } from '@/core/benchmarks/prompt-schema';
import { SkillgaugeError } from '@/core/errors';
import { plainWords } from './plain-words';

/** With fewer, a held-out quarter is too small to say anything. */
const FEWEST_FOR_SPLITS = 12;

type Split = NonNullable<BenchmarkPrompt['split']>;

/** Disjoint. `validation` is empty unless `test` has prompts too. */
export type Splits = Record<Split, BenchmarkPrompt[]>;

const QUARTERS: Split[] = ['train', 'train', 'validation', 'test'];

function wordingOf({ turns }: BenchmarkPrompt): string {
  return plainWords(turns.join(' ')) || turns.join(' ');
}

/**
 * A prompt goes by its own `split`, and otherwise by its wording alone: it stays put as the file grows, and a prompt
 * that is there twice cannot be on both sides. In a small benchmark, only marked prompts are held out.
 */
export function splitPrompts(prompts: readonly BenchmarkPrompt[]): Splits {
  const marked = new Map(prompts.flatMap((prompt) => (prompt.split ? [[wordingOf(prompt), prompt.split]] : [])));
  const drawn = (wording: string): Split | undefined =>
    prompts.length < FEWEST_FOR_SPLITS
      ? undefined
      : QUARTERS[createHash('sha256').update(wording).digest().readUInt8() % 4];

  const splits: Splits = { train: [], validation: [], test: [] };
  for (const prompt of prompts) {
    const wording = wordingOf(prompt);
    splits[prompt.split ?? marked.get(wording) ?? drawn(wording) ?? 'train'].push(prompt);
  }
  if (splits.train.length === 0) {
    throw new SkillgaugeError('invalid', 'No prompt is left to learn from. Mark some with "split: train".');
  }
  return splits.test.length > 0 ? splits : { ...splits, validation: [], test: splits.validation };
}

export function heldOutPrompts({ validation, test }: Splits): BenchmarkPrompt[] {
  return [...validation, ...test];
}

export function idsOf(prompts: readonly { id: string }[]): Set<string> {
  return new Set(prompts.map(({ id }) => id));
}

export function trialsOn<Trial extends { prompt_id: string }>(
  ids: ReadonlySet<string>,
  trials: readonly Trial[],
): Trial[] {
  return trials.filter(({ prompt_id }) => ids.has(prompt_id));
}
