import { tokensOf } from '@/core/context/kinds';
import { formatShare } from '@/core/format/number';
import { groupBy } from '@/core/group-by';
import type { Finding } from './finding';
import { chargeTexts, type Passage, passagesOf, textOf, walkCopies } from './passages';
import { type AuditedCall, findingOf, type Traffic } from './tally';

const LARGE_TOKENS = 2000;
const SMALLEST_PASSAGE_TOKENS = 50;
const FEWEST_CALLS = 5;
/** A document that one conversation pasted, and resends as its history, rides on nothing else. */
const FEWEST_SESSIONS = 3;
const FEWEST_CALLS_BEFORE = 3;
/** A spell that is over, and was shorter than both of these, was somebody trying a prompt out. */
const PASSING = { calls: 20, ms: 3_600_000 };
/** Bounds the work where prompts are assembled from very many recurring snippets. */
const MOST_PASSAGES = 100;

interface Ride {
  passage: Passage;
  start: number;
  share: number;
  /** The same agents' calls before it began, and those that carry it. */
  before: AuditedCall[];
  carriers: AuditedCall[];
}

/** The spell in which a passage was on most of its agents' calls. A stray early copy does not move its start. */
function rideOf(passage: Passage, calls: AuditedCall[]): Ride[] {
  const carrying = new Set(passage.calls.flatMap((index) => calls[index] ?? []));
  const agents = new Set([...carrying].map(({ agent }) => agent));
  const peers = calls.filter(({ agent }) => agents.has(agent));
  let best = { score: 0, from: 0, to: 0 };
  let [score, from] = [0, 0];
  // The best-scoring stretch. Misses weigh little, so that gaps in its first days do not cut those days off.
  peers.forEach((call, place) => {
    if (score <= 0) [score, from] = [0, place];
    score += carrying.has(call) ? 5 : -1;
    if (score > best.score) best = { score, from, to: place + 1 };
  });
  const spell = peers.slice(best.from, best.to);
  const carriers = spell.filter((call) => carrying.has(call));
  const before = peers.slice(0, best.from).filter((call) => !carrying.has(call));
  const share = carriers.length / spell.length;
  const sessions = new Set(carriers.map(({ session }) => session)).size;
  const rides = share > 0.5 && carriers.length >= FEWEST_CALLS && sessions >= FEWEST_SESSIONS;
  // So many calls without it would not have come first by chance, had it been there all along.
  const began =
    before.length >= FEWEST_CALLS_BEFORE && (1 - share) ** new Set(before.map(({ session }) => session)).size < 0.01;
  const [first, last] = [carriers[0], carriers.at(-1)];
  if (!first || !last) return [];
  const lasted = last.time - first.time;
  const passing = best.to < peers.length && carriers.length < PASSING.calls && lasted < PASSING.ms;
  return rides && began && !passing ? [{ passage, start: calls.indexOf(first), share, before, carriers }] : [];
}

function typicalText(calls: AuditedCall[]): number {
  return calls.map(({ texts }) => tokensOf(texts)).sort((a, b) => a - b)[calls.length >> 1] ?? 0;
}

/** Large texts that were not there before and then came with most calls, wherever in a message they stand. */
export async function findBloat(traffic: Traffic): Promise<Finding[]> {
  const { calls } = traffic;
  const walk = walkCopies(calls, 'first');
  const rides = (await passagesOf(walk, FEWEST_CALLS))
    .filter(({ tokens }) => tokens >= SMALLEST_PASSAGE_TOKENS)
    .sort((a, b) => b.tokens - a.tokens)
    .slice(0, MOST_PASSAGES)
    .flatMap((passage) => rideOf(passage, calls));
  const texts = [...groupBy(rides, ({ start }) => start)].flatMap(([start, together]) => {
    const passages = together.map(({ passage }) => passage);
    const [main] = together;
    // A prompt that was rewritten is new text too, but it did not make calls longer.
    const growth = main ? typicalText(main.carriers) - typicalText(main.before.slice(-200)) : 0;
    const size = tokensOf(passages);
    return size >= LARGE_TOKENS && growth >= size / 2 ? { ...textOf(passages, start), share: main?.share } : [];
  });
  await chargeTexts(walk, calls, texts);
  return texts.flatMap(({ chunks, tally, share }) =>
    findingOf(traffic, String(chunks.reduce((least, { key }) => Math.min(least, key), 2 ** 53)), tally, {
      kind: 'bloat',
      name: chunks[0]?.opening ?? '',
      summary: `This text was not there before, and then came with ${formatShare(share)} of the agent’s calls.`,
      next_step:
        'Find what changed on that day. If the text is reference material, move it to a skill or a file that the model reads when it needs to.',
    }),
  );
}
