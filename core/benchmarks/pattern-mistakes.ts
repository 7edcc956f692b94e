import { messageOf } from '@/core/errors';
import type { Mistake } from '@/core/yaml/mistakes';
import type { Assertion } from './assertions/assertion';
import type { Benchmark } from './benchmark';
import { ownAssertions } from './own-assertions';

const RE2_ADVICE = 'Patterns are RE2, which has no lookahead, lookbehind or backreferences';

/**
 * Compiles the patterns and JSON schemas. The zod schema does not, because the engines are slow to load and most
 * benchmarks need neither.
 */
export async function patternMistakes(benchmark: Benchmark): Promise<Mistake[]> {
  const mistakes: Mistake[] = [];
  for (const { path, assertion } of ownAssertions(benchmark)) {
    if (assertion.type !== 'regex' && assertion.type !== 'json_schema') continue;
    const message = await problemOf(assertion);
    if (message !== null) mistakes.push({ path: [...path, assertion.type === 'regex' ? 'value' : 'schema'], message });
  }
  return mistakes;
}

async function problemOf(assertion: Extract<Assertion, { type: 'regex' | 'json_schema' }>): Promise<string | null> {
  try {
    if (assertion.type === 'regex') {
      (await import('./assertions/compile-pattern')).compilePattern(assertion.value, assertion.case_sensitive ?? false);
    } else (await import('./assertions/compile-json-schema')).compileJsonSchema(assertion.schema);
    return null;
  } catch (error) {
    const reason = messageOf(error);
    return reason.includes('regexp') ? `${reason}. ${RE2_ADVICE}` : `not a valid JSON Schema: ${reason}`;
  }
}
