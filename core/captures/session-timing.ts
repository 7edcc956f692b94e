import { endOf, PLAIN_SPAN, type Span } from './timing';

const LONGEST_GAP_MS = 60_000;

/**
 * A session's calls on one axis, each span with its call's index. A long wait, as for a person's next prompt, gets a row
 * of its own and no width.
 */
export function sessionTiming(
  calls: { capture: { timestamp: string }; timing: Span[] }[],
): (Span & { call?: number })[] {
  let origin = Date.parse(calls[0]?.capture.timestamp ?? '');
  let end = 0;
  return calls.flatMap(({ capture, timing }, call) => {
    const gap = Date.parse(capture.timestamp) - origin - end;
    const pause: Span[] =
      gap > LONGEST_GAP_MS ? [{ ...PLAIN_SPAN, kind: 'pause', name: 'Pause', start_ms: end, duration_ms: gap }] : [];
    if (pause.length > 0) origin += gap;
    const offset = Date.parse(capture.timestamp) - origin;
    const spans = timing.map((span) => ({
      ...span,
      call,
      start_ms: span.start_ms === null ? null : span.start_ms + offset,
    }));
    end = spans.reduce((latest, span) => Math.max(latest, endOf(span)), Math.max(end, offset));
    return [...pause, ...spans];
  });
}
