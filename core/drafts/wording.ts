import { formatUsd } from '@/core/format/money';
import { plural } from '@/core/format/number';
import type { Draft, DraftTest } from './draft';

export const DEFAULT_BUDGET_USD = 2;

export const KIND_LABELS: Record<DraftTest['kind'], string> = {
  task: 'Task',
  should_load: 'Should load',
  should_not_load: 'Should not load',
};

export const OUTCOME_LABELS: Record<DraftTest['outcome'], string> = {
  waiting: 'Not run yet',
  passes: 'Passes',
  passes_without_skill: 'Passes without the skill',
  fails: 'Fails with the skill',
  dropped: 'Dropped',
};

export const STAGE_LABELS: Record<Draft['stage'], string> = {
  writing: 'The model is writing tests',
  checking: 'Checking that each task fails when the agent does nothing',
  with_skill: 'Running the tests with the skill',
  without_skill: 'Running the tasks without the skill',
};

export function isUnderWay({ status }: Pick<Draft, 'status'>): boolean {
  return status === 'queued' || status === 'running';
}

/** Such as "Kept 4 tasks and 10 requests. 1 fails with the skill. 2 were dropped." */
export function describeTests(tests: readonly DraftTest[]): string {
  const count = (outcome: DraftTest['outcome']): number => tests.filter((test) => test.outcome === outcome).length;
  const kept = tests.filter(({ outcome }) => outcome !== 'dropped');
  const tasks = kept.filter(({ kind }) => kind === 'task').length;
  const requests = plural(kept.length - tasks, 'request');
  const say = (number: number, one: string, many: string, rest: string): string[] =>
    number > 0 ? [`${plural(number, one, many)} ${rest}.`] : [];
  return [
    kept.length > 0 ? `Kept ${plural(tasks, 'task')} and ${requests}.` : 'No test was worth keeping.',
    ...say(count('fails'), 'fails', 'fail', 'with the skill'),
    ...say(count('passes_without_skill'), 'passes', 'pass', 'without the skill too'),
    ...say(count('dropped'), 'was', 'were', 'dropped'),
  ].join(' ');
}

export function describeSpend({ spent_usd, tokens }: Draft): string {
  return spent_usd === null
    ? `It used ${plural(tokens, 'token')}, which have no price.`
    : `It cost ${formatUsd(spent_usd)}.`;
}
