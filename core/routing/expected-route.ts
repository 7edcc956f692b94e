import { minCalls } from '@/core/benchmarks/assertions/tool-assertions';
import type { BenchmarkPrompt } from '@/core/benchmarks/prompt-schema';

/** A prompt's `route`, or else the first candidate that its assertions require. */
export function expectedRoute({ route, asserts }: BenchmarkPrompt, names: ReadonlySet<string>): string | null {
  const required = asserts.flatMap((assertion) => {
    if (assertion.type === 'skill_loaded') return assertion.skill;
    return assertion.type === 'tool_called' && minCalls(assertion) > 0 ? assertion.tool : [];
  });
  return (route === undefined ? required : [route]).find((name) => names.has(name)) ?? null;
}
