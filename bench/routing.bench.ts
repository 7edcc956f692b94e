import { checkRouting } from '@/core/routing/check-routing';
import type { Candidate } from '@/core/routing/routing';
import { seededRandom } from '@/demo/random';
import { heldOut, ROUTING_SETS, routeSet, topOne } from '@/testing/routing-corpus';
import { median, type Row } from './frame/results';

const SIZES = [
  [250, 1250],
  [500, 2500],
  [1000, 5000],
  [2000, 10_000],
] as const;
const VOCABULARY = 20_000;

/** Made-up words with the frequencies of real ones: the nth commonest is about 1/n as common as the first. */
function createWriter(): (words: number) => string {
  const { fraction: random } = seededRandom(6);
  const letter = (): string => String.fromCharCode(97 + Math.floor(random() * 26));
  const vocabulary = Array.from({ length: VOCABULARY }, (_, at) =>
    Array.from({ length: 4 + (at % 7) }, letter).join(''),
  );
  return (words) => Array.from({ length: words }, () => vocabulary[Math.floor(VOCABULARY ** random()) - 1]).join(' ');
}

function cpuSeconds(skills: number, prompts: number): number {
  const write = createWriter();
  const candidates = Array.from(
    { length: skills },
    (_, at): Candidate => ({ name: `skill-${at}`, kind: 'skill', description: write(40), examples: [] }),
  );
  const probes = Array.from({ length: prompts }, () => ({ text: write(15), expected: null }));
  const start = process.cpuUsage();
  checkRouting(candidates, probes);
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1e6;
}

export async function* run(): AsyncIterable<Row> {
  let before: number | undefined;
  for (const [skills, prompts] of SIZES) {
    const time = median([1, 2, 3].map(() => cpuSeconds(skills, prompts)));
    const growth = before && {
      ratio: `${(time / before).toFixed(1)}× the last`,
      target: 'at most 4×',
      met: time / before <= 4,
    };
    yield {
      work: `Route ${prompts} prompts among ${skills} skills`,
      ours: `${time.toFixed(2)} s CPU`,
      ...(growth || {}),
    };
    before = time;
  }
  const corpus = process.env.CORPUS_DIR;
  if (!corpus) return;
  for (const set of Object.keys(ROUTING_SETS) as (keyof typeof ROUTING_SETS)[]) {
    const prompts = routeSet(corpus, set);
    yield {
      work: `Top-1, ${set}`,
      ours: `${topOne(prompts).toFixed(3)} (held out ${topOne(heldOut(prompts)).toFixed(3)})`,
      peer: `Jaccard ${topOne(routeSet(corpus, set, 'jaccard')).toFixed(3)}`,
    };
  }
}
