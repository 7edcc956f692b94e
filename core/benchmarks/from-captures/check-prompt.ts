import { isDeepStrictEqual } from 'node:util';
import { isBuiltin } from '@/core/agents/agent-choice';
import type { Assertion } from '@/core/benchmarks/assertions/assertion';
import { checkAssertions } from '@/core/benchmarks/assertions/check-assertions';
import type { Benchmark } from '@/core/benchmarks/benchmark';
import type { BenchmarkPrompt } from '@/core/benchmarks/prompt-schema';
import { hasShell } from '@/core/benchmarks/trial-folder';
import { requiredTools } from '@/core/captures/score';
import { SkillgaugeError } from '@/core/errors';
import type { AssertionResult, ToolCall } from '@/core/records/capture';
import { AGENT_TOOLS, HTTP_REQUEST, READ_SKILL } from '@/core/records/tool-names';
import { capText } from '@/core/tools/cap-text';
import { combineSources } from '@/core/tools/combine-sources';
import { withMocks } from '@/core/tools/with-mocks';
import { isTransient } from './mocks';
import { assertionOf } from './suggest-assertions';
import type { Turn } from './turn';

/** What is known of a prompt before it is written. */
export interface PromptCheck {
  /** The assertions that fail on the capture. */
  failing: string[];
  /** Whether the recorded calls that worked pass it, without those that failed. */
  can_pass: boolean;
}

function refuse(reason: string): never {
  throw new SkillgaugeError('invalid', reason);
}

function resultsOn(
  asserts: Assertion[],
  text: string,
  tool_calls: ToolCall[],
  known?: (AssertionResult | undefined)[],
): Promise<AssertionResult[]> {
  const figures = { total_tokens: 0, cost_usd: 0, steps: 0, duration_ms: 0 };
  return checkAssertions(asserts, { turns: [], text, tool_calls, ...figures }, null, known);
}

const hasFailed = ({ passed }: AssertionResult): boolean => passed === false;

/** Why no assertion can catch this capture's failure, or null if one can. */
export function whyUntestable(turn: Turn): string | null {
  const { failure, assertions, tool_calls } = turn;
  if (!failure || assertions.some(hasFailed)) return null;
  if (failure.kind === 'provider')
    return "The model's provider failed here, and not the agent, so a test would not fail in the same way.";
  const mistakes = tool_calls.filter(({ chosen, error }) => chosen && error !== null);
  if (mistakes.length === 0)
    return 'The call that failed here was cancelled, so there is no mistake for a test to catch.';
  if (mistakes.every(({ name }) => name === READ_SKILL))
    return 'A skill could not be loaded here. That depends on what was installed, which a test does not repeat.';
  const hasPassed = (call: ToolCall): boolean =>
    isTransient(call, tool_calls) && tool_calls.some(({ name, error }) => name === call.name && error === null);
  return mistakes.every(hasPassed)
    ? 'The error passed by itself when the agent tried again, so there is no mistake for a test to catch.'
    : null;
}

/** What these calls are answered with in a trial. Those of a tool that has no mock keep their recorded results. */
async function replay(calls: ToolCall[], benchmark: Benchmark, prompt: BenchmarkPrompt): Promise<ToolCall[]> {
  const tools = withMocks(combineSources([]), prompt.mocks, (text) => text);
  const replayed: ToolCall[] = [];
  for (const call of calls) {
    const isMocked = prompt.mocks.some(({ tool }) => tool === call.name);
    const outcome = isMocked ? await tools.call(call.name, call.arguments) : call;
    const result = capText(outcome.result ?? '', benchmark.max_result_chars);
    replayed.push(isMocked ? { ...call, result, error: outcome.error } : call);
  }
  return replayed;
}

function assertToolsResolve(benchmark: Benchmark, prompt: BenchmarkPrompt, asserts: Assertion[]): void {
  const hasClient = [benchmark, ...(benchmark.agents ?? []).map((agent) => ({ agent }))].some((one) => !isBuiltin(one));
  const own = prompt.mocks.find(({ tool }) => AGENT_TOOLS.includes(tool));
  if (hasClient && own)
    refuse(
      `This benchmark's agent runs ${own.tool} itself, so it cannot be mocked. Turn the mocks off, or choose a new file.`,
    );
  const mocked = new Set([...prompt.mocks, ...benchmark.mocks].map(({ tool }) => tool));
  function isThere(tool: string): boolean {
    if (mocked.has(tool)) return true;
    if (tool === READ_SKILL) return benchmark.skills.length > 0;
    if (tool === HTTP_REQUEST) return benchmark.allow_hosts.length > 0 || benchmark.skills.some(({ env }) => env[0]);
    return AGENT_TOOLS.includes(tool) ? hasClient || hasShell(benchmark, prompt) : benchmark.connectors.length > 0;
  }
  const named = asserts.flatMap((assertion) =>
    assertion.type === 'tool_result_not_contains' ? assertion.tool : requiredTools({ ...assertion, passed: null }),
  );
  const absent = named.find((tool) => typeof tool === 'string' && !isThere(tool));
  if (absent)
    refuse(
      `The test needs ${absent}, which this benchmark cannot reach. Keep the mocks, or choose a benchmark that can.`,
    );
}

/** Checks the benchmark's last prompt, which was made from `turn`. It throws the reason if that is no sound test. */
export async function checkPrompt(turn: Turn, benchmark: Benchmark): Promise<PromptCheck> {
  const prompt = benchmark.prompts.at(-1) as BenchmarkPrompt;
  const asserts = prompt.asserts.slice(benchmark.common_asserts.length);
  const { reply, tool_calls, failure } = turn;
  if (asserts.length === 0)
    refuse('A prompt with no assertion passes whatever the agent does. Keep one, or say what a right reply contains.');
  if ((await resultsOn(asserts, '', [])).every(({ passed }) => passed))
    refuse(
      'An agent that does nothing would pass. Keep an assertion that needs work, or say what a right reply contains.',
    );
  assertToolsResolve(benchmark, prompt, asserts);

  // A judge's verdict and a trial's totals cannot be worked out again from its calls.
  const known = asserts.map((assertion) =>
    turn.assertions.find((result) => isDeepStrictEqual(assertionOf(result), [assertion])),
  );
  const failing = (await resultsOn(asserts, reply, tool_calls, known)).filter(hasFailed);
  if (failure && failing.length === 0)
    refuse(
      'These assertions all pass on this capture, so they would not catch its failure. Keep or add one that fails.',
    );
  if (failure && !(await resultsOn(asserts, reply, await replay(tool_calls, benchmark, prompt), known)).some(hasFailed))
    refuse('The mocks cannot repeat this failure, so an agent that made the same calls would pass.');

  const worked = await replay(
    tool_calls.filter(({ error }) => error === null),
    benchmark,
    prompt,
  );
  const onTools = asserts.filter(({ type }) => type.startsWith('tool_'));
  return {
    failing: failing.map(({ label = '' }) => label),
    can_pass: !(await resultsOn(onTools, reply, worked)).some(hasFailed),
  };
}
