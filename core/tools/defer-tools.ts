import { z } from 'zod';
import { SEARCH_TOOLS } from '@/core/records/tool-names';
import { best, createVectorSpace } from '@/core/search/vector-space';
import { spacedName, stemsOf, termsOf } from '@/core/search/words';
import { excerpt } from '@/core/text';
import { invalidArguments } from './invalid-arguments';
import { failedCall, type ToolOutcome, type ToolSource, type ToolSpec } from './tool-source';
import type { TrialTools } from './toolbox';

const LOADED_PER_SEARCH = 5;

export const SEARCH_TOOL: ToolSpec = {
  name: SEARCH_TOOLS,
  description:
    "Find and load tools of the connected servers. Say what you want to do, or give tools' names. A server's name alone lists its tools.",
  input_schema: { type: 'object', properties: { query: { type: 'string' } }, required: ['query'] },
  connector: null,
};

const argumentsSchema = z.object({ query: z.string().trim().min(1).max(10_000) });

/** What a tool is found by, and what tells it from the others. The name counts twice. */
function toolTerms({ name, description }: Pick<ToolSpec, 'name' | 'description'>): string[] {
  return stemsOf(termsOf(`${spacedName(name)} ${spacedName(name)} ${description.slice(0, 2000)}`));
}

/** The tools that a query names, else the few that fit it best. */
export function findTools(query: string, tools: ToolSpec[]): ToolSpec[] {
  const words = query.split(/[^\w-]+/);
  const named = tools.filter(({ name }) => words.includes(name));
  if (named.length === words.filter(Boolean).length) return named;
  const scores = new Float64Array(tools.length);
  const space = createVectorSpace(
    tools.map((tool) => [toolTerms({ ...tool, description: `${tool.connector} ${tool.description}` })]),
  );
  space(toolTerms({ name: '', description: spacedName(query) }), 1, scores);
  const ranked = best(scores, LOADED_PER_SEARCH).flatMap((index) => (scores[index] ? (tools[index] ?? []) : []));
  return [...new Set([...named, ...ranked])].slice(0, Math.max(named.length, LOADED_PER_SEARCH));
}

/** One trial's tools. Those of the `deferred` servers stay out of its context until a search has returned them. */
export function deferTools(source: ToolSource, deferred: ReadonlySet<string>): TrialTools {
  const hidden = source.tools.filter(({ connector }) => deferred.has(connector ?? ''));
  const shown = source.tools.filter(({ connector }) => !deferred.has(connector ?? ''));
  const found = new Set<ToolSpec>();
  const isSearch = (name: string): boolean => name === SEARCH_TOOLS && deferred.size > 0;

  function answer(query: string): string {
    const ofServer = hidden.filter(({ connector }) => connector?.toLowerCase() === query.toLowerCase());
    if (ofServer.length > LOADED_PER_SEARCH) {
      return `Search for any of these by name to load it: ${ofServer.map(({ name }) => name).join(', ')}`;
    }
    const hits = ofServer.length > 0 ? ofServer : findTools(query, hidden);
    if (hits.length === 0) return `No tool matches. Try other words, or one of: ${[...deferred].join(', ')}.`;
    for (const tool of hits) found.add(tool);
    const lines = hits.map(({ name, connector, description }) => `${name} (${connector}): ${excerpt(description, 80)}`);
    return ['You can now call:', ...lines].join('\n');
  }

  return {
    get tools(): ToolSpec[] {
      return [...shown, ...found];
    },
    deferred: hidden,
    deferredTools: () =>
      hidden.map((tool) => ({ server: tool.connector ?? '', name: tool.name, found: found.has(tool) })),
    isReadOnly: (name: string, args: unknown): boolean => isSearch(name) || source.isReadOnly(name, args),
    async call(name: string, args: unknown, signal?: AbortSignal): Promise<ToolOutcome> {
      if (hidden.some((tool) => tool.name === name && !found.has(tool))) {
        return failedCall(`${name} is not loaded. Find it with ${SEARCH_TOOLS} first.`);
      }
      if (!isSearch(name)) return source.call(name, args, signal);
      const parsed = argumentsSchema.safeParse(args);
      return parsed.success ? { result: answer(parsed.data.query), error: null } : invalidArguments(parsed.error);
    },
  };
}
