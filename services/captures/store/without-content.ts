import { idWithoutWords } from '@/core/benchmarks/prompt-schema';
import type { PreparedCapture } from './prepared-capture';

/** All that is stored or sent of a capture whose team keeps usage only. A trial keeps which assertions it met. */
export function withoutContent({ row, trial, loads, ...capture }: PreparedCapture<unknown>): PreparedCapture {
  const prompt = trial?.row.prompt_id ?? '';
  const prompt_id = idWithoutWords(prompt);
  const assertions = trial?.row.assertions.map(({ type, passed }) => ({ type, passed })) ?? [];
  return {
    ...capture,
    // A trial's source id contains its prompt's id, which may be made of the prompt's words.
    row: { ...row, source_id: row.source_id?.replace(prompt, () => prompt_id) ?? null },
    trial: trial && { ...trial, row: { ...trial.row, prompt_id, prompt_text: '', assertions } },
    loads: loads.flatMap((load) => (load.text_hash ? [] : { ...load, prompt: null })),
    content: null,
    blocks: [],
    answers: null,
    awaited: [],
    cause: null,
  };
}
