'use client';

import clsx from 'clsx';
import { Wrench } from 'lucide-react';
import type { ReactNode } from 'react';
import { JsonView } from '@/components/text/json-view';
import { LongText } from '@/components/text/long-text';
import { Badge } from '@/components/ui/badge';
import { Disclosure } from '@/components/ui/disclosure';
import type { ToolCall } from '@/core/capture/capture';
import { formatDuration } from '@/core/format/duration';
import { excerpt } from '@/core/text';

export function Labelled({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <div className="min-w-0">
      <p className="mb-1 text-xs font-medium text-muted">{label}</p>
      {children}
    </div>
  );
}

function Result({ result }: { result: string | null }): ReactNode {
  // `http_request` puts a status line before the body, which would keep JSON from being shown as a tree.
  const status = result?.match(/^(HTTP \d{3})\n/)?.[1];
  const body = status ? result?.slice(status.length + 1) : result;
  return (
    <Labelled label={status ? `Result: ${status}` : 'Result'}>
      {body ? (
        <JsonView value={body} />
      ) : (
        <p className="text-muted">{result === null ? 'None was captured.' : 'Empty.'}</p>
      )}
    </Labelled>
  );
}

/** An error is often just the start of the result, which is on show anyway. */
function saysMore(error: string, result: string | null): boolean {
  return !excerpt(result ?? '', 400).startsWith(excerpt(error, 400).replace(/…$/, ''));
}

export function ToolCallDetail({ call }: { call: ToolCall }): ReactNode {
  const { error, result } = call;
  return (
    <div className="flex flex-col gap-3">
      {error !== null && saysMore(error, result) && (
        <Labelled label="Error">
          <LongText text={error} className="text-bad" />
        </Labelled>
      )}
      <Labelled label="Arguments">
        <JsonView value={call.arguments ?? {}} />
      </Labelled>
      <Result result={result} />
    </div>
  );
}

/** One line that opens to the arguments, the result and, if it failed, why. */
export function ToolCallView({ call, defaultOpen }: { call: ToolCall; defaultOpen?: boolean }): ReactNode {
  const { name, error, result, duration_ms } = call;
  return (
    <Disclosure
      defaultOpen={defaultOpen}
      className={clsx('overflow-clip rounded-lg border', error !== null && 'border-bad/35')}
      summaryClassName="h-9 px-2.5 hover:bg-subtle"
      summary={
        <>
          <Wrench className="size-3.5 text-muted" />
          <code className="truncate text-xs font-semibold">{name}</code>
          <code className="flex-1 truncate text-xs text-muted">
            {excerpt(JSON.stringify(call.arguments ?? {}), 80)}
            {result && ` → ${excerpt(result, 120)}`}
          </code>
          {duration_ms !== null && (
            <span className="text-xs whitespace-nowrap text-muted tabular-nums">
              {call.duration_estimated && '~'}
              {formatDuration(duration_ms)}
            </span>
          )}
          {error !== null && (
            <Badge tone="bad" icon>
              Failed
            </Badge>
          )}
        </>
      }
    >
      <div className="border-t p-3">
        <ToolCallDetail call={call} />
      </div>
    </Disclosure>
  );
}
