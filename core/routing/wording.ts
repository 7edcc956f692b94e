import { plural } from '@/core/format/number';
import type { Risk, RoutingReport } from './routing';

export const RISK_LABELS: Record<Risk, string> = {
  misrouted: 'Misrouted',
  close_call: 'Close call',
  unmatched: 'No match',
};

export function summarizeRouting({ prompts, pairs }: RoutingReport): string {
  const atRisk = prompts.filter(({ risk }) => risk !== null).length;
  const conflicts = pairs.filter(({ conflict }) => conflict).length;
  return `${plural(prompts.length, 'prompt')}, ${atRisk} at risk; ${plural(conflicts, 'colliding pair')}`;
}
