import type { ConfirmationStop } from '@/core/comparisons/comparison';
import type { RunPair } from './load-pair';

/** Why a pair can get no fresh trials; null if it can. `guarded` says that a policy for tool calls was given. */
export function confirmationObstacle({ baseline, candidate }: RunPair, guarded: boolean): ConfirmationStop | null {
  if (baseline.run.team !== candidate.run.team) {
    return { reason: 'no_spec', message: 'The runs belong to two teams, and fresh trials are paid for by one.' };
  }
  for (const { name, origin, status, skills } of [baseline.run, candidate.run]) {
    if (origin !== 'executed') {
      return {
        reason: 'no_spec',
        message: `The run "${name}" was ${origin} as results only, so it cannot be run again.`,
      };
    }
    if (status !== 'complete') return { reason: 'incomplete', message: `The run "${name}" is ${status}.` };
    if (!guarded && skills.some(({ version }) => version === null)) {
      return {
        reason: 'unreviewed',
        message: `The run "${name}" tried an unapproved skill, which only its proposal may run.`,
      };
    }
  }
  return null;
}
