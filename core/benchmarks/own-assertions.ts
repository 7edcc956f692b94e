import type { Assertion } from './assertions/assertion';
import type { Benchmark } from './benchmark';

/** Each assertion once, with the place where the file has it. */
export function ownAssertions({ common_asserts, prompts }: Benchmark): { path: PropertyKey[]; assertion: Assertion }[] {
  return [
    ...common_asserts.map((assertion, index) => ({ path: ['common_asserts', index], assertion })),
    ...prompts.flatMap(({ asserts }, prompt) =>
      asserts
        .slice(common_asserts.length)
        .map((assertion, index) => ({ path: ['prompts', prompt, 'asserts', index], assertion })),
    ),
  ];
}
