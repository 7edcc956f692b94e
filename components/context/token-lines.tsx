import type { ReactNode } from 'react';
import { tokensOf } from '@/core/context/kinds';
import { formatCount, formatShare } from '@/core/format/number';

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
