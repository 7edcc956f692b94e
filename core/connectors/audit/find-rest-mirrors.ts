import { sum } from '@/core/arithmetic';
import { groupBy } from '@/core/group-by';
import { spacedName, wordsOf } from '@/core/search/words';
import type { RestMirror, ServerTools, ToolCost } from './audit';

const OPERATIONS = new Map(
  ['get retrieve fetch', 'list', 'create post add', 'update patch put set', 'delete remove'].flatMap(
    (verbs, operation) => verbs.split(' ').map((verb) => [verb, operation] as const),
  ),
);
const FILLER = new Set(['a', 'an', 'the', 'all', 'api', 'v1', 'v2', 'v3']);
/** What a generator leaves of an OpenAPI document. */
const GENERATED = /^API[-_]|\b(?:GET|POST|PUT|PATCH|DELETE) \/|Error Responses:/;

interface Endpoint extends ToolCost {
  operation: number;
  nouns: string[];
}

function singular(word: string): string {
  return word.replace(/ies$/, 'y').replace(/(?<=ch|sh|ss|x)es$|(?<!s|u)s$/, '');
}

/** Which of reading, listing, creating, updating and deleting a tool's name says that it does. */
export function operationOf(name: string): number | undefined {
  return OPERATIONS.get(wordsOf(spacedName(name)).find((word) => OPERATIONS.has(word)) ?? '');
}

function endpointsOf(tools: ToolCost[]): Endpoint[] {
  return tools.flatMap((tool) => {
    const words = wordsOf(spacedName(tool.name)).filter((word) => !FILLER.has(word));
    const at = words.findIndex((word) => OPERATIONS.has(word));
    const operation = operationOf(tool.name);
    // In `jira_get_issue` the resource follows the verb, and in `issues_get` it comes before.
    const nouns = (at === words.length - 1 ? words.slice(0, at).slice(-1) : words.slice(at + 1)).map(singular);
    return operation === undefined || nouns.length === 0 ? [] : { ...tool, operation, nouns };
  });
}

/** Resources that have a tool for each of several operations, where one tool for what the user wants would serve. */
export function findRestMirrors(servers: ServerTools[]): RestMirror[] {
  const mirrors = servers.flatMap(({ name: server, tools }) => {
    const groups = groupBy(endpointsOf(tools), ({ nouns }) => nouns[0]);
    return [...groups.values()].flatMap((group) => {
      const operations = new Set(group.map(({ operation }) => operation));
      const generated = group.filter(({ name, description }) => GENERATED.test(name) || GENERATED.test(description));
      if (operations.size < 3 && generated.length < 2) return [];
      const nouns = group[0]?.nouns ?? [];
      const differ = nouns.findIndex((noun, at) => group.some((endpoint) => endpoint.nouns[at] !== noun));
      return {
        server,
        resource: (differ < 0 ? nouns : nouns.slice(0, differ)).join(' '),
        tools: group.map(({ name }) => name).sort(),
        tokens: sum(group.map(({ tokens }) => tokens)),
      };
    });
  });
  return mirrors.sort((a, b) => b.tokens - a.tokens);
}
