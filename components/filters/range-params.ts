import { type inferParserType, parseAsString, parseAsStringLiteral } from 'nuqs/server';
import { presetEnd, presetStart, RANGE_LABELS, type RangePreset } from '@/core/time/time-range';

export const PRESETS = Object.keys(RANGE_LABELS) as RangePreset[];

/** A preset moves with the clock; `from` and `to` fix a range, and win over it. */
export const rangeParams = {
  range: parseAsStringLiteral(PRESETS),
  from: parseAsString,
  to: parseAsString,
  tz: parseAsString,
};

export type RangeParams = inferParserType<typeof rangeParams>;

/** The range as the services take it. Days are those of the URL's zone, or else the viewer's. */
export function resolveRange(params: RangeParams, viewerZone: string): { from?: string; to?: string; tz: string } {
  const { range, from, to } = params;
  const tz = params.tz ?? viewerZone;
  if (from || to) return { from: from ?? undefined, to: to ?? undefined, tz };
  const [preset, now] = [range ?? 'all', Date.now()];
  return { from: presetStart(preset, tz, now), to: presetEnd(preset, tz, now), tz };
}

/** Whether the range takes in other rows in another zone. */
export function dependsOnZone({ range, from, to }: Partial<RangeParams>): boolean {
  if (from || to) return [from, to].some((end) => end && !/T.*[Z+ -]/.test(end));
  return Boolean(range) && range !== 'all' && range !== 'hour';
}
