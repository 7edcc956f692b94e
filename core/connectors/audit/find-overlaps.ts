import { best, createVectorSpace } from '@/core/routing/vector-space';
import { spacedName, termsOf } from '@/core/routing/words';
import type { Overlap, ServerTools } from './audit';

/** The cosine from which two descriptions read alike. */
const ALIKE = 0.7;
const PER_TOOL = 2;
/** Every tool is compared with every other, so past this many only the dearest are. */
const MOST_TOOLS = 5000;

/** Pairs of tools, on one server or two, whose descriptions say nearly the same. The most alike come first. */
export function findOverlaps(servers: ServerTools[]): Overlap[] {
  const tools = servers
    .flatMap(({ name: server, tools }) => tools.map((tool) => ({ server, ...tool })))
    .sort((a, b) => b.tokens - a.tokens)
    .slice(0, MOST_TOOLS)
    .map(({ server, name, description }) => ({
      ref: { server, tool: name },
      stems: termsOf(description || spacedName(name)).map(({ stem }) => stem),
    }));
  const space = createVectorSpace(tools.map(({ stems }) => [stems]));
  const overlaps = tools.flatMap(({ ref: a, stems }, index) => {
    const scores = new Float64Array(tools.length);
    space(stems, 1, scores);
    return best(scores.fill(0, 0, index + 1), PER_TOOL).flatMap((other) => {
      const [b, similarity = 0] = [tools[other]?.ref, scores[other]];
      return b && similarity >= ALIKE ? { a, b, similarity: Number(similarity.toFixed(2)) } : [];
    });
  });
  return overlaps.sort((one, other) => other.similarity - one.similarity);
}
