import { minCalls } from '@/core/benchmarks/assertions/tool-assertions';
import type { Benchmark } from '@/core/benchmarks/benchmark';
import type { BenchmarkPrompt } from '@/core/benchmarks/prompt-schema';
import type { Probe } from './routing';

/** A prompt's `route`, or else the first candidate that its assertions require. */
export function expectedRoute(
  { route, asserts }: BenchmarkPrompt,
  names: Pick<ReadonlySet<string>, 'has'>,
): string | null {
  const required = asserts.flatMap((assertion) => {
    if (assertion.type === 'skill_loaded') return assertion.skill;
    return assertion.type === 'tool_called' && minCalls(assertion) > 0 ? assertion.tool : [];
  });
  return (route === undefined ? required : [route]).find((name) => names.has(name)) ?? null;
}

export interface LibraryProbe extends Probe {
  /** The prompt itself says where it should lead. */
  is_stated: boolean;
}

/**
 * A benchmark's prompts, to be routed in a library of skills. `known` has the library's name for each name that the
 * benchmark may use. In a benchmark of one skill and no tools, a prompt is meant for that skill unless it says otherwise.
 */
export function probesOf(
  benchmark: Benchmark,
  skills: ReadonlyArray<{ name: string }>,
  known: ReadonlyMap<string, string>,
): LibraryProbe[] {
  const alone = skills.length === 1 && benchmark.connectors.length === 0 ? (skills[0]?.name ?? null) : null;
  return benchmark.prompts
    .filter(({ route }) => route === undefined || known.has(route))
    .map((prompt) => {
      const declines = prompt.asserts.some(({ type }) => type === 'skill_not_loaded' || type === 'tool_not_called');
      const stated = expectedRoute(prompt, known);
      const expected = known.get(stated ?? (declines ? null : alone) ?? '') ?? null;
      return { text: prompt.text, expected, is_stated: stated !== null };
    });
}
