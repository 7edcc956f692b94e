import { best, countEach, createVectorSpace } from '@/core/search/vector-space';
import { spacedName, stemsOf, termsOf } from '@/core/search/words';
import type { Overlap, ServerTools, ToolRef } from './audit';
import { operationOf } from './find-rest-mirrors';

/** The cosine from which two descriptions read alike. */
const ALIKE = 0.7;
/** `get_tag` and `delete_tag` read alike, yet their names tell them apart, unless the text is all but a copy. */
const COPIED = 0.97;
const PER_TOOL = 3;
/** Every tool is compared with every other, so this many are the limit. */
const MOST_TOOLS = 5000;
/** From this many tools on, a word that nearly all of them have is the server's boilerplate. */
const MANY_TOOLS = 10;

interface Described {
  ref: ToolRef;
  operation: number | undefined;
  stems: string[];
}

function describe({ name: server, tools }: ServerTools): Described[] {
  const texts = tools.map(({ name, description }) => stemsOf(termsOf(description || spacedName(name))));
  const documentCounts = countEach(texts.flatMap((stems) => [...new Set(stems)]));
  const isDistinctive = (stem: string): boolean =>
    tools.length < MANY_TOOLS || (documentCounts.get(stem) ?? 0) < 0.8 * tools.length;
  return tools.map(({ name }, index) => {
    const all = texts[index] ?? [];
    const stems = all.some(isDistinctive) ? all.filter(isDistinctive) : all;
    return { ref: { server, tool: name }, operation: operationOf(name), stems };
  });
}

/** Pairs of tools, on one server or two, whose descriptions say nearly the same. The most alike come first. */
export function findOverlaps(servers: ServerTools[]): Overlap[] {
  const tools = servers.flatMap(describe).slice(0, MOST_TOOLS);
  const space = createVectorSpace(tools.map(({ stems }) => [stems]));
  const overlaps = tools.flatMap((tool, index) => {
    const scores = new Float64Array(tools.length);
    space(tool.stems, 1, scores);
    return best(scores.fill(0, 0, index + 1), PER_TOOL).flatMap((at) => {
      const [other = tool, similarity = 0] = [tools[at], scores[at]];
      const differ = (tool.operation ?? other.operation) !== (other.operation ?? tool.operation);
      if (similarity < (differ ? COPIED : ALIKE)) return [];
      return { a: tool.ref, b: other.ref, similarity: Number(similarity.toFixed(2)) };
    });
  });
  return overlaps.sort((one, other) => other.similarity - one.similarity);
}
