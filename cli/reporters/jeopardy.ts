import pc from 'picocolors';
import { joinNonEmpty, safeText } from '@/cli/output';
import { table } from '@/cli/table';
import { formatRatio, plural, UNKNOWN } from '@/core/format/number';
import { isSimulatedModel } from '@/core/models/simulated';
import { describeSpend } from '@/core/proposals/wording';
import type { Match, Pair, RoutedPrompt } from '@/core/routing/routing';
import { RISK_LABELS, summarizeRouting } from '@/core/routing/wording';
import { excerpt } from '@/core/text';
import type { Jeopardy } from '@/services/routing/check-benchmark';

const MOST_PROMPTS = 40;
const MOST_PAIRS = 10;

function matchCell(match: Match | undefined): string {
  return match?.score ? `${match.name} ${formatRatio(match.score)} (${formatRatio(match.jaccard)})` : UNKNOWN;
}

function promptRow({ text, route, candidates, risk, expected, model_route, decided_by }: RoutedPrompt): string[] {
  const notes = [
    risk && RISK_LABELS[risk],
    expected !== null && expected !== route && `expected ${expected}`,
    decided_by && `"${decided_by}" decides`,
    model_route !== undefined && `the model chose ${model_route ?? 'nothing'}`,
  ];
  const chosen = candidates.find(({ name }) => name === route);
  const next = route === null ? undefined : candidates.find(({ name }) => name !== route);
  const routeCell = chosen ? matchCell(chosen) : (route ?? 'none');
  return [excerpt(text, 50), routeCell, matchCell(next), joinNonEmpty(notes, '; ')];
}

function describePair({ a, b, similarity, jaccard, prompts, collide, tell_a, tell_b, fix }: Pair): string {
  const line = (label: string, words?: string[]): string[] =>
    words?.length ? [`  ${label}: ${words.join(', ')}`] : [];
  const figures = `similarity ${formatRatio(similarity)}, Jaccard ${formatRatio(jaccard)}, ${plural(prompts, 'prompt')} at risk`;
  const lines = [
    ...line('Collide on', collide),
    ...line(`Would point to ${a}`, tell_a),
    ...line(`Would point to ${b}`, tell_b),
    ...(fix ? [`  Suggested description of ${fix.skill}: ${fix.description.replace(/\s+/g, ' ')}`] : []),
  ];
  return [`${pc.bold(safeText(`${a} and ${b}`))} ${pc.dim(figures)}`, ...lines.map(safeText)].join('\n');
}

/** Prompts at risk come first. `brief` leaves out the others. */
export function describeJeopardy(jeopardy: Jeopardy, brief: boolean = false): string {
  const { prompts, confirmation } = jeopardy;
  const listed = [...prompts.filter(({ risk }) => risk), ...(brief ? [] : prompts.filter(({ risk }) => !risk))];
  const conflicts = jeopardy.pairs.filter(({ conflict }) => conflict);
  const rest = (count: number, what: string): string | false => count > 0 && `And ${plural(count, `more ${what}`)}.`;
  const model = confirmation && `${confirmation.model}${isSimulatedModel(confirmation.model) ? ' (simulated)' : ''}`;
  const sections = [
    `Routing: ${summarizeRouting(jeopardy)}.`,
    listed.length > 0 &&
      table(['Prompt', 'Route, score (Jaccard)', 'Next', 'Risk'], listed.slice(0, MOST_PROMPTS).map(promptRow)),
    rest(listed.length - MOST_PROMPTS, 'prompt'),
    ...conflicts.slice(0, MOST_PAIRS).map(describePair),
    rest(conflicts.length - MOST_PAIRS, 'colliding pair'),
    confirmation &&
      safeText(
        `Asked ${model} about ${plural(confirmation.asked, 'close call')}, and spent ${describeSpend(confirmation)}.`,
      ),
    ...jeopardy.warnings.map((warning) => safeText(`Warning: ${warning}`)),
  ];
  return joinNonEmpty(sections, '\n\n');
}
