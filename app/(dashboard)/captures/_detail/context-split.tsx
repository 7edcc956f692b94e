'use client';

import type { ReactNode } from 'react';
import { Swatch } from '@/components/chart/chart-frame';
import { seriesColor } from '@/components/chart/palette';
import { Disclosure } from '@/components/ui/disclosure';
import { CONTEXT_KINDS, type ContextBlock } from '@/core/capture/views';
import { formatCount, formatShare } from '@/core/format/number';

const KIND_LABELS: Record<ContextBlock['kind'], string> = {
  system: 'System prompt',
  skill_listing: 'Skill listing',
  skill: 'Skills',
  tool_schema: 'Tool schemas',
  history: 'History',
  tool_result: 'Tool results',
  user: 'Newest prompt',
  unrecorded: 'Not in the record',
};

const LARGEST_BLOCKS = 50;

function tokensOf(blocks: ContextBlock[]): number {
  return blocks.reduce((sum, block) => sum + block.tokens, 0);
}

/** Where the input tokens went, by kind and then by block. */
export function ContextSplit({ blocks }: { blocks: ContextBlock[] }): ReactNode {
  const total = tokensOf(blocks);
  const kinds = CONTEXT_KINDS.map((kind, index) => {
    const own = blocks.filter((block) => block.kind === kind).sort((a, b) => b.tokens - a.tokens);
    return { kind, color: seriesColor(index), own, tokens: tokensOf(own) };
  }).filter(({ tokens }) => tokens > 0);

  const line = (name: string, tokens: number): ReactNode => (
    <>
      <span className="flex-1 truncate">{name}</span>
      <span>{formatCount(tokens)}</span>
      <span className="w-14 text-right text-muted">{formatShare(tokens / total)}</span>
    </>
  );

  return (
    <div className="tabular-nums">
      <p className="text-muted">The {formatCount(total)} input tokens, apportioned by the size of what was sent.</p>
      <div aria-hidden className="my-3 flex h-2.5 gap-0.5 overflow-clip rounded-full">
        {kinds.map(({ kind, color, tokens }) => (
          <span key={kind} className="min-w-0.5" style={{ background: color, flexGrow: tokens }} />
        ))}
      </div>
      <div className="divide-y">
        {kinds.map(({ kind, color, own, tokens }) => (
          <Disclosure
            key={kind}
            summaryClassName="h-9"
            summary={
              <>
                <Swatch color={color} />
                {line(KIND_LABELS[kind], tokens)}
              </>
            }
          >
            <ul className="mb-2 pl-8.5 text-muted">
              {own.slice(0, LARGEST_BLOCKS).map((block, index) => (
                <li key={index} className="flex gap-1.5 py-0.5">
                  {line(block.name, block.tokens)}
                </li>
              ))}
              {own.length > LARGEST_BLOCKS && (
                <li className="flex gap-1.5 py-0.5">
                  {line(
                    `${formatCount(own.length - LARGEST_BLOCKS)} smaller ones`,
                    tokensOf(own.slice(LARGEST_BLOCKS)),
                  )}
                </li>
              )}
            </ul>
          </Disclosure>
        ))}
      </div>
    </div>
  );
}
