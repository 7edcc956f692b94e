import type { ReactNode } from 'react';
import { formatScore } from '@/core/format/number';

const [WIDTH, HEIGHT, EDGE] = [80, 24, 3];
/** A wobble of a point or two must not fill the height. */
const LEAST_SPAN = 20;

/** Scores over time, oldest first. */
export function Sparkline({ scores }: { scores: number[] }): ReactNode {
  if (scores.length < 2) return null;
  const [low, high] = [Math.min(...scores), Math.max(...scores)];
  const scale = (HEIGHT - 2 * EDGE) / Math.max(high - low, LEAST_SPAN);
  const points = scores.map((score, index) => [
    EDGE + (index * (WIDTH - 2 * EDGE)) / (scores.length - 1),
    HEIGHT / 2 - (score - (low + high) / 2) * scale,
  ]);
  const [x, y] = points.at(-1) ?? [];
  const label = `Last scores: ${scores.map(formatScore).join(', ')}`;
  return (
    <svg role="img" aria-label={label} width={WIDTH} height={HEIGHT} className="text-series-1">
      <polyline points={points.join(' ')} fill="none" stroke="currentColor" strokeWidth={1.5} strokeLinejoin="round" />
      <circle cx={x} cy={y} r={2.5} fill="currentColor" />
    </svg>
  );
}
