import { tokensOf } from '@/core/context/kinds';
import { formatShare } from '@/core/format/number';
import { groupBy } from '@/core/group-by';
import { HOUR_MS } from '@/core/time/time-range';
import { type AuditedCall, findingOf, type Traffic } from './call-costs';
import type { ChargedFinding } from './charges';
import { chargeTexts, type Passage, passagesOf, textOf, walkCopies } from './passages';

const LARGE_TOKENS = 2000;
const SMALLEST_PASSAGE_TOKENS = 50;
const FEWEST_CALLS = 5;
/** A document that one conversation pasted, and resends as its history, is no bloat. */
const FEWEST_OCCASIONS = 3;
const FEWEST_CALLS_BEFORE = 3;
/** A period that is over, and was shorter than both of these, was somebody trying a prompt out. */
const PASSING = { calls: 20, ms: HOUR_MS };
/** Bounds the work where prompts are assembled from very many recurring snippets. */
const MOST_PASSAGES = 100;

interface Period {
  passage: Passage;
  start: number;
  share: number;
  /** The same agents' calls before it began, and those that carry it. */
  before: AuditedCall[];
  carriers: AuditedCall[];
}

/** Whether the call brings the passage itself, in its system text or its newest message, and not as history. */
function bringsAfresh({ texts, results }: AuditedCall, key: number | undefined): boolean {
  const newest = texts.at(-1);
  const isAnswered = results.some(({ sent, at }) => sent && at > (newest?.at ?? 0));
  return texts.some(
    (text) =>
      (text.system || (text.message === newest?.message && !isAnswered)) &&
      text.chunks.some((chunk) => chunk.key === key),
  );
}

/** A session is one occasion, except that each hour counts in which it goes on sending the passage afresh. */
function occasionsOf({ chunks }: Passage, carriers: AuditedCall[]): number {
  const sessions = new Set(carriers.map(({ session }) => session)).size;
  if (sessions >= FEWEST_OCCASIONS) return sessions;
  const fresh = carriers.filter((call) => bringsAfresh(call, chunks[0]?.key));
  return new Set(fresh.map(({ session, time }) => `${session} ${Math.floor(time / HOUR_MS)}`)).size;
}

/** How many separate chances the passage had to show in the calls before its period. */
function chancesIn(before: AuditedCall[], period: AuditedCall[], carrying: Set<AuditedCall>): number {
  const sessions = new Set(before.map(({ session }) => session)).size;
  const carriedIn = new Set([...carrying].map(({ session }) => session));
  // Where whole sessions have it or lack it, one session's calls are a single chance.
  const comesAndGoes = period.some((call) => !carrying.has(call) && carriedIn.has(call.session));
  return Math.max(sessions, comesAndGoes ? before.filter(({ session }) => !carriedIn.has(session)).length : 0);
}

/** An agent that has moved to another model is known by its project and the opening of its system text. */
function onEarlierModels(first: AuditedCall, calls: AuditedCall[]): AuditedCall[] {
  const openingOf = ({ texts }: AuditedCall): number | undefined => texts.find(({ system }) => system)?.chunks[0]?.key;
  const opening = openingOf(first);
  if (opening === undefined) return [];
  const alike = calls.filter((call) => call.project === first.project && openingOf(call) === opening);
  // A model that stays in use beside this one is another agent's, such as a helper with a short prompt.
  const hasMoved = alike.every(({ time, agent }) => time < first.time || agent === first.agent);
  return hasMoved ? alike.filter(({ time }) => time < first.time) : [];
}

/** The period in which a passage was on most of its agents' calls. A stray early copy does not move its start. */
function periodOf(passage: Passage, calls: AuditedCall[]): Period[] {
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
  const period = peers.slice(best.from, best.to);
  const carriers = period.filter((call) => carrying.has(call));
  const [first, last] = [carriers[0], carriers.at(-1)];
  if (!first || !last) return [];
  const earlier = best.from >= FEWEST_CALLS_BEFORE ? peers.slice(0, best.from) : onEarlierModels(first, calls);
  const before = earlier.filter((call) => !carrying.has(call));
  const share = carriers.length / period.length;
  const isUsual = share > 0.5 && carriers.length >= FEWEST_CALLS && occasionsOf(passage, carriers) >= FEWEST_OCCASIONS;
  // So many calls without it would not have come first by chance, had it been there all along.
  const began = before.length >= FEWEST_CALLS_BEFORE && (1 - share) ** chancesIn(before, period, carrying) < 0.01;
  const lasted = last.time - first.time;
  const passing = best.to < peers.length && carriers.length < PASSING.calls && lasted < PASSING.ms;
  return isUsual && began && !passing ? [{ passage, start: calls.indexOf(first), share, before, carriers }] : [];
}

function typicalText(calls: AuditedCall[]): number {
  return calls.map(({ texts }) => tokensOf(texts)).sort((a, b) => a - b)[calls.length >> 1] ?? 0;
}

/** Large texts that were not there before and then came with most calls, wherever in a message they stand. */
export async function findBloat(traffic: Traffic): Promise<ChargedFinding[]> {
  const { calls } = traffic;
  const walk = walkCopies(calls, 'first');
  const periods = (await passagesOf(walk, FEWEST_CALLS))
    .filter(({ tokens }) => tokens >= SMALLEST_PASSAGE_TOKENS)
    .sort((a, b) => b.tokens - a.tokens)
    .slice(0, MOST_PASSAGES)
    .flatMap((passage) => periodOf(passage, calls));
  const texts = [...groupBy(periods, ({ start }) => start)].flatMap(([start, together]) => {
    const passages = together.map(({ passage }) => passage);
    const [main] = together;
    // A prompt that was rewritten is new text too, but it did not make calls longer.
    const growth = main ? typicalText(main.carriers) - typicalText(main.before.slice(-200)) : 0;
    const size = tokensOf(passages);
    return size >= LARGE_TOKENS && growth >= size / 2 ? { ...textOf(passages, start), share: main?.share } : [];
  });
  await chargeTexts(walk, calls, texts);
  return texts.flatMap(({ chunks, costs, share }) =>
    findingOf(traffic, String(chunks.reduce((least, { key }) => Math.min(least, key), 2 ** 53)), costs, {
      kind: 'bloat',
      name: chunks[0]?.opening ?? '',
      summary: `This text was not there before, and then came with ${formatShare(share)} of the agent’s calls.`,
      next_step:
        'Find what changed on that day. If the text is reference material, move it to a skill or a file that the model reads when it needs to.',
    }),
  );
}
