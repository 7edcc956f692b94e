import { type inferParserType, parseAsString, parseAsStringLiteral } from 'nuqs/server';
import { isTimeZone } from '@/core/format/time';
import { presetStart, RANGE_LABELS, type RangePreset } from '@/core/format/time-range';

export const PRESETS = Object.keys(RANGE_LABELS) as RangePreset[];

/** A preset moves with the clock; `from` and `to` fix a range, and win over it. */
export const rangeParams = {
  range: parseAsStringLiteral(PRESETS),
  from: parseAsString,
  to: parseAsString,
  tz: parseAsString,
};

export type RangeParams = inferParserType<typeof rangeParams>;

/** The range as the services take it. Days are the viewer's, unless the URL names a zone. */
export function resolveRange(params: RangeParams, viewerZone: string): { from?: string; to?: string; tz: string } {
  const { range, from, to } = params;
  const tz = params.tz ?? viewerZone;
  if (from || to) return { from: from ?? undefined, to: to ?? undefined, tz };
  return { from: presetStart(range ?? 'all', isTimeZone(tz) ? tz : viewerZone, Date.now()), tz };
}
