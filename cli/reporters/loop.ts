import { safeText } from '@/cli/output';
import { formatScore, plural } from '@/core/format/number';
import type { Loop, LoopCandidate } from '@/core/loops/loop';
import { CANDIDATE_LABELS, describeBudget, describeStop } from '@/core/loops/wording';
import { isSimulatedModel } from '@/core/models/simulated';
import { excerpt } from '@/core/text';

export function describeCandidate({ round, status, reason, rationale, point }: LoopCandidate): string {
  const score = point && !point.partial ? `, score ${formatScore(point.score)}` : '';
  return safeText(
    `Round ${round}: ${CANDIDATE_LABELS[status].toLowerCase()}${score}. ${excerpt(reason ?? rationale, 200)}`,
  );
}

export function describeLoop(loop: Loop, url: string): string {
  const { status, rounds, start, best, model } = loop;
  const score = start
    ? ` Score ${formatScore(start.score)} → ${formatScore((best ?? start).score)}, test prompts aside.`
    : '';
  return [
    status === 'finished' ? safeText(describeStop(loop)) : `The loop is ${status}.`,
    `${plural(rounds, 'round')}, ${describeBudget(loop)}${isSimulatedModel(model) ? ' (simulated model)' : ''}.${score}`,
    url,
  ].join('\n');
}
