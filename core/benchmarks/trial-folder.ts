import { isBuiltin } from '@/core/agents/agent-choice';
import type { Registry } from '@/core/connectors/connector';
import { needsFiles } from './assertions/folder-assertions';
import type { Benchmark } from './benchmark';
import type { FileCopy, InputFile } from './input-files';
import { ownAssertions } from './own-assertions';
import type { BenchmarkPrompt } from './prompt-schema';

export const DEFAULT_TRIAL_SECONDS = 900;
export const DEFAULT_DISK_MB = 1024;
export const DEFAULT_MEMORY_MB = 4096;

/** Whether the built-in agent gets its shell and file tools for this prompt. */
export function hasShell(
  benchmark: Pick<BenchmarkPrompt, 'files' | 'setup'> & { shell?: boolean },
  prompt: BenchmarkPrompt,
): boolean {
  const prepared = benchmark.files ?? benchmark.setup ?? prompt.files ?? prompt.setup;
  return benchmark.shell ?? (prepared !== undefined || prompt.asserts.some(({ type }) => type.startsWith('file_')));
}

export function hasFolder(benchmark: Benchmark, prompt: BenchmarkPrompt, registry: Registry): boolean {
  return (
    !isBuiltin(benchmark) ||
    hasShell({ ...benchmark, shell: benchmark.shell || undefined }, prompt) ||
    prompt.asserts.some(needsFiles) ||
    benchmark.connectors.some(({ name, connector }) => (connector ?? registry[name])?.per_trial)
  );
}

export function needsSandbox(benchmark: Benchmark, registry: Registry): boolean {
  return benchmark.prompts.some((prompt) => hasFolder(benchmark, prompt, registry));
}

export interface NamedCopy extends FileCopy {
  /** Where the benchmark file names it. */
  at: PropertyKey[];
  /** It belongs to a `command` assertion, so the agent must not see it. */
  is_verifier: boolean;
}

/** Every file and folder that a benchmark copies from disk into its trials. */
export function copiesOf(benchmark: Benchmark): NamedCopy[] {
  const named = (copies: InputFile[] | undefined, is_verifier: boolean, ...at: PropertyKey[]): NamedCopy[] =>
    (copies ?? []).flatMap((copy) => ('from' in copy ? { ...copy, is_verifier, at: [...at, 'files'] } : []));
  return [
    ...named(benchmark.files, false),
    ...benchmark.prompts.flatMap((prompt, index) => named(prompt.files, false, 'prompts', index)),
    ...ownAssertions(benchmark).flatMap(({ assertion, path }) =>
      assertion.type === 'command' ? named(assertion.files, true, ...path) : [],
    ),
  ];
}
