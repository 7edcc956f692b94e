import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe } from 'vitest';

const folder = process.env.CORPUS_DIR;

/** Whether `CORPUS_DIR` names the recorded traffic, logs and skills that are too large to ship. */
const hasCorpus: boolean = Boolean(folder);

export function corpusPath(...parts: string[]): string {
  if (!folder) throw new Error('CORPUS_DIR is not set.');
  return join(folder, ...parts);
}

/** The values of a JSONL file of the corpus. */
export function corpusLines<T>(...parts: string[]): T[] {
  const lines = readFileSync(corpusPath(...parts), 'utf8').split('\n');
  return lines.filter((line) => line.trim() !== '').map((line) => JSON.parse(line));
}

/** `describe` for cases that read the corpus. Without it the body is not run, and the report says why. */
export function describeCorpus(name: string, body: () => void): void {
  if (hasCorpus) describe(name, body);
  else describe(name, (test) => test.skip('is skipped because CORPUS_DIR is not set', () => {}));
}

/** The dialects of which there is recorded traffic. */
export const RECORDED_DIALECTS = ['openai-chat', 'openai-responses', 'anthropic-messages', 'gemini'] as const;
