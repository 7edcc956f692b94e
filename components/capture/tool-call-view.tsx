'use client';

import clsx from 'clsx';
import { Code, SquareTerminal, Wrench } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { CodeBlock } from '@/components/text/code-block';
import { JsonView } from '@/components/text/json-view';
import { LongText } from '@/components/text/long-text';
import { Badge } from '@/components/ui/badge';
import { ShowMore } from '@/components/ui/button';
import { Disclosure } from '@/components/ui/disclosure';
import { argumentsLine, type Command, commandOf } from '@/core/captures/command';
import { isFailedCall } from '@/core/captures/score';
import { formatCount, plural } from '@/core/format/number';
import { groupBy } from '@/core/group-by';
import type { ToolCall } from '@/core/records/capture';
import { codeOf, type NestedCall } from '@/core/records/inner-calls';
import { excerpt } from '@/core/text';
import { formatDuration } from '@/core/time/duration';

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

function CommandDetail({ command: { line, folder, output, ending } }: { command: Command }): ReactNode {
  return (
    <div className="flex flex-col gap-3">
      <Labelled label={folder ? `Command, in ${excerpt(folder, 80)}` : 'Command'}>
        <CodeBlock code={line} />
      </Labelled>
      <Labelled label="Output">
        {output ? (
          <CodeBlock code={output} />
        ) : (
          <p className="text-muted">{output === null ? 'None was captured.' : 'It printed nothing.'}</p>
        )}
      </Labelled>
      {ending && <LongText text={ending} className="text-xs text-muted" />}
    </div>
  );
}

function CodeDetail({ code, call: { inner = [], result } }: { code: string; call: NestedCall }): ReactNode {
  return (
    <div className="flex flex-col gap-3">
      <Labelled label="Code">
        <CodeBlock code={code.trim()} />
      </Labelled>
      {inner.length > 0 && (
        <Labelled label={`${plural(inner.length, 'call')} that only the code saw`}>
          <CallList label="Calls that the code made" noun="call" calls={inner} />
        </Labelled>
      )}
      <Labelled label="What the model saw">
        <CodeBlock code={result ?? ''} />
      </Labelled>
    </div>
  );
}

export function ToolCallDetail({ call }: { call: NestedCall }): ReactNode {
  const { error, result, client_name } = call;
  const command = commandOf(call);
  if (command) return <CommandDetail command={command} />;
  const code = codeOf(call);
  if (code !== null) return <CodeDetail code={code} call={call} />;
  return (
    <div className="flex flex-col gap-3">
      {error !== null && saysMore(error, result) && (
        <Labelled label="Error">
          <LongText text={error} className={call.own ? 'text-warn' : 'text-bad'} />
        </Labelled>
      )}
      <Labelled label="Arguments">
        <JsonView value={call.arguments ?? {}} />
      </Labelled>
      <Result result={result} />
      {client_name && (
        <p className="text-xs text-muted wrap-anywhere">The client did this with its tool {client_name}.</p>
      )}
    </div>
  );
}

/** The failure of an agent's own tool is shown, but not in the colour of what fails a trial. */
function FailureBadge({ call, ending }: { call: ToolCall; ending?: string | null }): ReactNode {
  if (call.error === null) return null;
  if (!call.own)
    return (
      <Badge tone="bad" icon>
        Failed
      </Badge>
    );
  return (
    <Badge tone="warn" title="This alone does not fail the trial">
      {ending?.startsWith('Exit code') ? excerpt(ending, 16) : 'Error'}
    </Badge>
  );
}

/** Such as `read_file, get_ticket × 12`. */
function innerLine({ inner = [] }: NestedCall): string {
  return [...groupBy(inner, ({ name }) => name)]
    .map(([name, { length }]) => (length > 1 ? `${name} × ${formatCount(length)}` : name))
    .join(', ');
}

interface ToolCallViewProps {
  call: NestedCall;
  defaultOpen?: boolean;
  /** Its failure is part of ordinary work, and gets no colour. */
  routine?: boolean;
}

/** One line that opens to the arguments, the result and, if it failed, why. */
export function ToolCallView({ call, defaultOpen, routine }: ToolCallViewProps): ReactNode {
  const { name, result, duration_ms } = call;
  const command = commandOf(call);
  const outcome = command ? command.output : result;
  const code = codeOf(call);
  const Icon = command ? SquareTerminal : code === null ? Wrench : Code;
  const failedInside = call.inner?.filter(isFailedCall).length ?? 0;
  return (
    <Disclosure
      defaultOpen={defaultOpen}
      className={clsx('overflow-clip rounded-lg border', isFailedCall(call) && !routine && 'border-bad/35')}
      summaryClassName="h-9 px-2.5 hover:bg-subtle"
      summary={
        <>
          <Icon className="size-3.5 text-muted" />
          <code className="truncate text-xs font-semibold">{command ? excerpt(command.line, 200) : name}</code>
          <code className="flex-1 truncate text-xs text-muted">
            {!command && excerpt(code === null ? argumentsLine(call) : innerLine(call) || code, 160)}
            {outcome && ` → ${excerpt(outcome, 120)}`}
          </code>
          {duration_ms !== null && (
            <span className="text-xs whitespace-nowrap text-muted tabular-nums">
              {call.duration_estimated && '~'}
              {formatDuration(duration_ms)}
            </span>
          )}
          {failedInside > 0 && call.error === null && <Badge tone="warn">{formatCount(failedInside)} failed</Badge>}
          {routine && call.error !== null ? (
            <Badge>Routine failure</Badge>
          ) : (
            <FailureBadge call={call} ending={command?.ending} />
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

const FIRST_CALLS = 20;
const MORE_CALLS = 200;

export function CallList({ label, noun, calls }: { label: string; noun: string; calls: NestedCall[] }): ReactNode {
  const [shown, setShown] = useState(FIRST_CALLS);
  return (
    <ol aria-label={label} className="flex flex-col gap-1.5">
      {calls.slice(0, shown).map((call, index) => (
        <li key={index}>
          <ToolCallView call={call} />
        </li>
      ))}
      {calls.length > shown && (
        <li>
          <ShowMore left={plural(calls.length - shown, noun)} onClick={() => setShown(shown + MORE_CALLS)} />
        </li>
      )}
    </ol>
  );
}

export function CommandList({ commands }: { commands: ToolCall[] }): ReactNode {
  return <CallList label="Commands" noun="command" calls={commands} />;
}
