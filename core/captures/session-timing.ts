import type { Turn } from './session';
import { endOf, PLAIN_SPAN, type Span } from './timing';

const LONGEST_GAP_MS = 60_000;

/** The turns on one axis. A long wait, as for a person's next prompt, gets a row of its own and no width. */
export function sessionTiming(turns: Pick<Turn, 'capture' | 'timing'>[]): (Span & { turn?: number })[] {
  let origin = Date.parse(turns[0]?.capture.timestamp ?? '');
  let end = 0;
  return turns.flatMap(({ capture, timing }, turn) => {
    const gap = Date.parse(capture.timestamp) - origin - end;
    const pause: Span[] =
      gap > LONGEST_GAP_MS ? [{ ...PLAIN_SPAN, kind: 'pause', name: 'Pause', start_ms: end, duration_ms: gap }] : [];
    if (pause.length > 0) origin += gap;
    const offset = Date.parse(capture.timestamp) - origin;
    const spans = timing.map((span) => ({
      ...span,
      turn,
      start_ms: span.start_ms === null ? null : span.start_ms + offset,
    }));
    end = spans.reduce((latest, span) => Math.max(latest, endOf(span)), Math.max(end, offset));
    return [...pause, ...spans];
  });
}
