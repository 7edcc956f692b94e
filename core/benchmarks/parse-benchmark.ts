import { messageOf, SkillgaugeError } from '@/core/errors';
import { formatBytes } from '@/core/format/number';
import { LIMITS } from '@/core/limits';
import { NO_MODEL } from '@/core/models/default-model';
import type { Mistake } from '@/core/yaml/mistakes';
import { readYaml } from '@/core/yaml/read-yaml';
import { rejectAt } from '@/core/yaml/reject-at';
import type { Assertion } from './assertions/assertion';
import { type Benchmark, benchmarkSchema } from './benchmark';
import { commentMistakes } from './comment-mistakes';
import { evalsToBenchmark, isEvalsFile, readEvals } from './evals';
import { ownAssertions } from './own-assertions';

export function checkBenchmarkSize(bytes: number, file: string): void {
  if (bytes <= LIMITS.benchmarkBytes) return;
  const limit = formatBytes(LIMITS.benchmarkBytes);
  throw new SkillgaugeError(
    'too_large',
    `${file} is over the limit of ${limit} for a benchmark. Split it into several.`,
  );
}

/** Reads a benchmark file or an evals.json. Every mistake is reported with its line in `file`. */
export async function parseBenchmark(text: string, file: string): Promise<Benchmark> {
  checkBenchmarkSize(Buffer.byteLength(text), file);
  if (isEvalsFile(text, file)) return evalsToBenchmark(readEvals(text, file), file, NO_MODEL);
  // First, since a value that is all comment would otherwise be reported as missing.
  const cut = commentMistakes(text, file);
  if (cut.length > 0) rejectAt(text, file, cut);
  const benchmark = readYaml(text, file, benchmarkSchema);
  const mistakes = [...(await patternMistakes(benchmark)), ...(await scheduleMistakes(benchmark))];
  return mistakes.length === 0 ? benchmark : rejectAt(text, file, mistakes);
}

async function scheduleMistakes({ schedule }: Benchmark): Promise<Mistake[]> {
  if (schedule === undefined) return [];
  const { nextFiring } = await import('./next-firing');
  try {
    nextFiring(schedule, 'UTC', new Date(0));
    return [];
  } catch (error) {
    return [{ path: ['schedule'], message: messageOf(error) }];
  }
}

const RE2_ADVICE = 'Patterns are RE2, which has no lookahead, lookbehind or backreferences';

/**
 * Compiles the patterns and JSON schemas. The zod schema does not, because the engines are slow to load and most
 * benchmarks need neither.
 */
async function patternMistakes(benchmark: Benchmark): Promise<Mistake[]> {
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
