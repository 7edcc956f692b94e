import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkRouting } from '@/core/routing/check-routing';
import type { Method, RoutedPrompt } from '@/core/routing/routing';

interface Query {
  query: string;
  tool: string;
}

export const ROUTING_SETS = {
  tools: { catalogue: 'tools.json', queries: 'queries.jsonl', examples: null },
  'tools with 5 examples each': { catalogue: 'tools.json', queries: 'queries.jsonl', examples: 'examples.jsonl' },
  skills: { catalogue: 'skills.json', queries: 'skill-queries.jsonl', examples: null },
};

/** Routes one set of labelled queries, from the folder that `CORPUS_DIR` names. */
export function routeSet(corpus: string, set: keyof typeof ROUTING_SETS, method?: Method): RoutedPrompt[] {
  const read = (file: string): string => readFileSync(join(corpus, 'routing', file), 'utf8');
  const lines = (file: string | null): Query[] =>
    file
      ? read(file)
          .trim()
          .split('\n')
          .map((line) => JSON.parse(line))
      : [];
  const { catalogue, queries, examples } = ROUTING_SETS[set];
  const known = lines(examples);
  const candidates = Object.entries<string>(JSON.parse(read(catalogue))).map(([name, description]) => ({
    name,
    kind: 'skill' as const,
    description,
    examples: known.flatMap(({ query, tool }) => (tool === name ? query : [])),
  }));
  return checkRouting(
    candidates,
    lines(queries).map(({ query, tool }) => ({ text: query, expected: tool })),
    { method },
  ).prompts;
}

/** The half that played no part in the design. Keep it so: try ideas on the other. */
export function heldOut(prompts: RoutedPrompt[]): RoutedPrompt[] {
  return prompts.filter(({ text }) => createHash('sha256').update(text).digest().readUInt8(1) % 2 === 1);
}

export function topOne(prompts: RoutedPrompt[]): number {
  return prompts.filter(({ route, expected }) => route === expected).length / prompts.length;
}
