import type { ReactNode } from 'react';
import type { LegendItem } from '@/components/chart/chart-frame';
import { seriesColor } from '@/components/chart/palette';
import { CONTEXT_KINDS } from '@/core/captures/views';
import { type ContextKind, KIND_LABELS, type KindTokens, tokensOf } from '@/core/context/kinds';
import { formatCount, formatShare } from '@/core/format/number';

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

interface Line {
  name: string;
  tokens: number;
}

/** The cells of one line, for a flex row. With a `total` it shows its share of that. */
export function TokenLine({ name, tokens, total }: Line & { total?: number }): ReactNode {
  return (
    <>
      <span title={name} className="flex-1 truncate">
        {name}
      </span>
      <span>{formatCount(tokens)}</span>
      {total !== undefined && <span className="w-14 text-right text-muted">{formatShare(tokens / total)}</span>}
    </>
  );
}

/** The first lines, and the rest as one. */
export function TokenLines({ lines, total, most = 50 }: { lines: Line[]; total?: number; most?: number }): ReactNode {
  const rest = lines.slice(most);
  const others = { name: `${formatCount(rest.length)} smaller ones`, tokens: tokensOf(rest) };
  return (
    <ul className="text-muted tabular-nums">
      {(rest.length > 1 ? [...lines.slice(0, most), others] : lines).map(({ name, tokens }) => (
        <li key={name} className="flex gap-1.5 py-0.5">
          <TokenLine name={name} tokens={tokens} total={total} />
        </li>
      ))}
    </ul>
  );
}
