import { best } from '@/core/search/vector-space';
import { jaccard, termsOf, wordsOf } from '@/core/search/words';
import type { Profile } from './profile';
import type { Method, Routing } from './routing';
import { defaultScorer, jaccardScorer } from './scorers';
import { decidingWord, leadsByChance } from './siblings';

const SHOWN = 5;
/** A rival with this share of the best score makes a close call. */
export const CLOSE_SHARE = 0.85;
/** Pieces of words give any two texts about this much by chance. */
const NOISE = 0.01;
/** The classic rule: the top two within 5 points. The excess absorbs rounding, as in 0.2 − 0.15. */
const CLOSE_POINTS = 0.05 + 1e-9;

export const rounded = (figure: number): number => Math.round(figure * 1e4) / 1e4;

interface Scored {
  profile: Profile;
  score: number;
}

type Decision = Pick<Routing, 'route' | 'rival' | 'decided_by'>;

function decideByJaccard([first, second]: Scored[]): Decision {
  const close = first && second && first.score - second.score <= CLOSE_POINTS;
  return {
    route: first?.score ? first.profile.name : null,
    rival: close ? second.profile.name : null,
    decided_by: null,
  };
}

function decide(ranked: Scored[], text: string): Decision {
  const top = ranked[0]?.score ?? 0;
  const close = ranked.filter(({ score }) => top > NOISE && score >= top * CLOSE_SHARE).map(({ profile }) => profile);
  const terms = termsOf(text);
  const remaining = close.filter((own) => !close.some((other) => other !== own && decidingWord(terms, other, own)));
  const [winner, next] = remaining.length > 0 ? remaining : close;
  const rival =
    next ??
    ranked.find(({ profile }) => winner && profile !== winner && leadsByChance(terms, winner, profile))?.profile;
  const beaten = close.find((profile) => profile !== winner);
  return {
    route: winner?.name ?? null,
    rival: rival?.name ?? null,
    decided_by: winner && beaten && !rival ? decidingWord(terms, winner, beaten) : null,
  };
}

export function createRouter(profiles: readonly Profile[], method: Method = 'default'): (text: string) => Routing {
  const scorer = method === 'jaccard' ? jaccardScorer(profiles.map(({ words }) => words)) : defaultScorer(profiles);
  return (text) => {
    const scores = scorer(text);
    const ranked = best(scores, SHOWN).map((at) => ({ profile: profiles[at] as Profile, score: scores[at] as number }));
    const { route, rival, decided_by } = method === 'jaccard' ? decideByJaccard(ranked) : decide(ranked, text);
    const words = new Set(wordsOf(text));
    const candidates = ranked.map(({ profile, score }) => ({
      name: profile.name,
      score: rounded(score),
      jaccard: rounded(jaccard(words, profile.words)),
    }));
    return { route, candidates, conflict: rival !== null, rival, decided_by };
  };
}
