import { plural } from '@/core/format/number';

/** Work that spends money or sends requests by itself, and so is paused after a restore. */
export const PAUSED_KINDS = {
  schedule: 'schedule',
  run: 'run',
  loop: 'loop',
  proposal: 'proposal',
  confirmation: 'confirmation',
  check: 'routing check',
  draft: 'draft',
  review: 'review',
  daily_review: 'daily review',
  alert: 'webhook message',
} as const;

export type PausedKind = keyof typeof PAUSED_KINDS;

/** How many there are of each kind. */
export type PausedWork = Partial<Record<PausedKind, number>>;

/** Such as "2 schedules and 1 run". Empty if nothing waits. */
export function describePaused(work: PausedWork): string {
  const parts = Object.entries(PAUSED_KINDS).flatMap(([kind, noun]) => {
    const count = work[kind as PausedKind];
    return count ? plural(count, noun) : [];
  });
  return new Intl.ListFormat('en-GB').format(parts);
}
