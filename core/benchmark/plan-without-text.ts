import { idWithoutWords } from './prompt-schema';
import type { PlannedPrompt } from './run';

/** A run's list of prompts, as it is stored or sent for a team that keeps usage only. */
export function planWithoutText(plan: Pick<PlannedPrompt, 'id'>[]): PlannedPrompt[] {
  return plan.map(({ id }) => ({ id: idWithoutWords(id), text: '' }));
}
