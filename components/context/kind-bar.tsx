import type { ReactNode } from 'react';
import type { LegendItem } from '@/components/chart/chart-frame';
import { seriesColor } from '@/components/chart/palette';
import { CONTEXT_KINDS } from '@/core/captures/views';
import { type ContextKind, KIND_LABELS, type KindTokens } from '@/core/context/kinds';

/** The kinds that have any tokens. Each keeps its colour on every page. */
export function kindSeries(...splits: KindTokens[]): (LegendItem & { kind: ContextKind; color: string })[] {
  return CONTEXT_KINDS.map((kind, index) => ({ kind, label: KIND_LABELS[kind], color: seriesColor(index) })).filter(
    ({ kind }) => splits.some((split) => split[kind] > 0),
  );
}

export function KindBar({ tokens }: { tokens: KindTokens }): ReactNode {
  return (
    <div aria-hidden className="my-3 flex h-2.5 gap-0.5 overflow-clip rounded-full">
      {kindSeries(tokens).map(({ kind, color }) => (
        <span key={kind} className="min-w-0.5" style={{ background: color, flexGrow: tokens[kind] }} />
      ))}
    </div>
  );
}
