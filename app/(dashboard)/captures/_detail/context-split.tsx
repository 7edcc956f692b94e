'use client';

import type { ReactNode } from 'react';
import { Swatch } from '@/components/chart/chart-frame';
import { KindBar, kindSeries, TokenLine, TokenLines } from '@/components/context/token-split';
import { Disclosure } from '@/components/ui/disclosure';
import { TextLink } from '@/components/ui/text-link';
import type { CaptureDetail, ContextBlock } from '@/core/captures/views';
import { tokensByKind, tokensOf } from '@/core/context/kinds';
import { splitToolName } from '@/core/context/tool-server';
import { formatCount, plural } from '@/core/format/number';
import { groupBy } from '@/core/group-by';
import { sessionContextHref } from '@/core/links';

function Blocks({ blocks, total }: { blocks: ContextBlock[]; total: number }): ReactNode {
  if (!blocks.some(({ server }) => server)) return <TokenLines lines={blocks} total={total} />;
  const servers = [...groupBy(blocks, ({ server }) => server)].sort((a, b) => tokensOf(b[1]) - tokensOf(a[1]));
  return servers.map(([server = '', tools]) => (
    <Disclosure
      key={server}
      summary={
        <TokenLine
          name={`${server || 'No server'} (${plural(tools.length, 'tool')})`}
          tokens={tokensOf(tools)}
          total={total}
        />
      }
    >
      <div className="pl-5">
        <TokenLines
          lines={tools.map(({ name, tokens }) => ({ name: splitToolName(name).tool, tokens }))}
          total={total}
          most={200}
        />
      </div>
    </Disclosure>
  ));
}

/** Where the input tokens went, by kind and then by block. */
export function ContextSplit({ capture }: { capture: CaptureDetail }): ReactNode {
  const total = tokensOf(capture.context);
  const tokens = tokensByKind(capture.context);
  return (
    <div className="tabular-nums">
      <p className="text-muted">
        The {formatCount(total)} input tokens, shared out by the size of what was sent. Each share is an estimate.{' '}
        <TextLink href={sessionContextHref(capture)}>See the session turn by turn</TextLink>
      </p>
      <KindBar tokens={tokens} />
      <div className="divide-y">
        {kindSeries(tokens).map(({ kind, label, color }) => (
          <Disclosure
            key={kind}
            summaryClassName="h-9"
            summary={
              <>
                <Swatch color={color} />
                <TokenLine name={label} tokens={tokens[kind]} total={total} />
              </>
            }
          >
            <div className="mb-2 pl-8.5">
              <Blocks blocks={capture.context.filter((block) => block.kind === kind)} total={total} />
            </div>
          </Disclosure>
        ))}
      </div>
    </div>
  );
}
