import { isDeepStrictEqual } from 'node:util';
import type { Assertion } from '@/core/benchmarks/assertions/assertion';
import type { Judge } from '@/core/benchmarks/assertions/assertion-kind';
import { checkAssertions } from '@/core/benchmarks/assertions/check-assertions';
import { needsFiles } from '@/core/benchmarks/assertions/folder-assertions';
import type { Benchmark } from '@/core/benchmarks/benchmark';
import { messagesOf } from '@/core/benchmarks/conversation';
import type { BenchmarkPrompt } from '@/core/benchmarks/prompt-schema';
import { readCapture } from '@/core/captures/read-capture';
import { asIfLive } from '@/core/captures/read-trial';
import { SkillgaugeError } from '@/core/errors';
import type { AssertionResult } from '@/core/records/capture';
import type { CaptureRecord } from '@/core/records/record';
import type { Redact } from '@/core/secrets/redact-values';
import { withoutSkillChecks } from './run-variants';
import { redactedResult, subjectOf, unscoredReason } from './trial-record';
import type { TrialResult } from './trial-result';

/** The pinned benchmark with today's thresholds and assertions. A prompt that is gone or reworded keeps its own. */
export function withAssertionsOf(pinned: Benchmark, current: Benchmark, hadSkills: boolean): Benchmark {
  const today = new Map(current.prompts.map((prompt) => [prompt.id, hadSkills ? prompt : withoutSkillChecks(prompt)]));
  const prompts = pinned.prompts.map((prompt) => {
    const { asserts, ...asked } = today.get(prompt.id) ?? prompt;
    if (asserts === prompt.asserts || !isDeepStrictEqual(messagesOf(asked), messagesOf(prompt))) return prompt;
    const known = new Set(prompt.asserts.map((assertion) => JSON.stringify(assertion)));
    const added = asserts.find((assertion) => needsFiles(assertion) && !known.has(JSON.stringify(assertion)));
    if (added === undefined) return { ...prompt, asserts };
    const reason = "the trials' folders are gone. Run the benchmark again.";
    throw new SkillgaugeError(
      'invalid',
      `The new ${added.type} assertion of "${prompt.id}" cannot be checked: ${reason}`,
    );
  });
  if (prompts.every((prompt, index) => prompt === pinned.prompts[index])) {
    throw new SkillgaugeError('invalid', 'The benchmark file has none of the prompts of this run.');
  }
  const { pass_score, min_pass_rate, judge_model = pinned.judge_model } = current;
  return { ...pinned, prompts, pass_score, min_pass_rate, judge_model };
}

/** The stored result of the same rubric or the same folder assertion, which still holds. */
function earlierVerdict(assertion: Assertion, { assertions = [] }: CaptureRecord): AssertionResult | undefined {
  if (needsFiles(assertion)) {
    const stored: unknown = JSON.parse(JSON.stringify(assertion));
    return assertions.find(({ passed, label, expected, actual, ...settings }) => isDeepStrictEqual(settings, stored));
  }
  if (assertion.type !== 'rubric') return undefined;
  return assertions.find(
    ({ type, value, reference, passed }) =>
      type === 'rubric' && passed !== null && value === assertion.value && reference === assertion.reference,
  );
}

export function needsJudge({ asserts }: BenchmarkPrompt, record: CaptureRecord): boolean {
  return asserts.some((assertion) => assertion.type === 'rubric' && !earlierVerdict(assertion, record));
}

/** Whether a stored trial was answered, and lacks a verdict. Its agent then need not run again. */
export function awaitsVerdict({ assertions = [] }: Pick<CaptureRecord, 'assertions'>): boolean {
  return assertions.some(({ type, passed }) => type === 'rubric' && passed === null);
}

/** The next revision of a stored trial. Its assertions are checked again, except where `known` has a result. */
export async function rescoreTrial(
  record: CaptureRecord,
  prompt: BenchmarkPrompt,
  { cost_usd }: Pick<TrialResult, 'cost_usd'>,
  judge: Judge | null,
  redact: Redact,
  known: (AssertionResult | undefined)[] = prompt.asserts.map((assertion) => earlierVerdict(assertion, record)),
): Promise<CaptureRecord> {
  const { exchanges, tool_calls, duration_ms } = readCapture(record);
  const { reply_text: text, earlier_replies, file_changes } = record;
  const facts = {
    exchanges: asIfLive(exchanges),
    tool_calls,
    duration_ms,
    text,
    earlier_replies,
    file_changes,
    cost_usd,
  };
  const results = await checkAssertions(
    prompt.asserts,
    subjectOf({ ...facts, turns: messagesOf(prompt) }),
    judge,
    known,
  );
  const assertions = results.map((result) => redactedResult(result, redact));
  const errored = record.error === undefined ? unscoredReason(assertions) : undefined;
  return { ...record, assertions, errored, revision: Math.max(Date.now(), (record.revision ?? 0) + 1) };
}
