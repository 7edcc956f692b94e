'use client';

import { type ReactNode, useMemo, useState } from 'react';
import { ShowMore } from '@/components/ui/button';
import { Disclosure } from '@/components/ui/disclosure';
import { plural } from '@/core/format/number';
import { tryParseJson } from '@/core/json';
import { CodeBlock, CodeFrame } from './code-block';
import { LongText } from './long-text';

const FIRST_ENTRIES = 30;
const MORE_ENTRIES = 200;
/** About how many rows start out open. Each branch divides its allowance among its entries. */
const OPEN_ROWS = 120;

function hasEntries(value: unknown): value is object {
  return typeof value === 'object' && value !== null && Object.keys(value).length > 0;
}

function Entry({ name, value, allowance }: { name: string; value: unknown; allowance: number }): ReactNode {
  const key = <span className="max-w-[45%] shrink-0 text-muted wrap-anywhere">{name}:</span>;
  if (!hasEntries(value)) {
    return (
      <div className="flex gap-1.5">
        {key}
        {typeof value === 'string' ? (
          <LongText text={`"${value}"`} />
        ) : (
          <span className="text-accent">{JSON.stringify(value)}</span>
        )}
      </div>
    );
  }
  const size = Object.keys(value).length;
  const shape = Array.isArray(value) ? `[${plural(size, 'item')}]` : `{${plural(size, 'key')}}`;
  return (
    <Disclosure
      defaultOpen={size <= allowance}
      summaryClassName="-ml-0.5"
      summary={
        <>
          {key}
          <span className="text-muted">{shape}</span>
        </>
      }
    >
      <div className="ml-1 border-l pl-3">
        <Entries value={value} allowance={allowance - 1} />
      </div>
    </Disclosure>
  );
}

function Entries({ value, allowance }: { value: object; allowance: number }): ReactNode {
  const [shown, setShown] = useState(FIRST_ENTRIES);
  const entries = useMemo(() => Object.entries(value), [value]);
  return (
    <>
      {entries.slice(0, shown).map(([name, item]) => (
        <Entry key={name} name={name} value={item} allowance={allowance / entries.length} />
      ))}
      {entries.length > shown && (
        <ShowMore
          left={plural(entries.length - shown, 'entry', 'entries')}
          className="-ml-2 font-sans"
          onClick={() => setShown(shown + MORE_ENTRIES)}
        />
      )}
    </>
  );
}

/** A JSON object or array, or a string that holds one, as a tree; anything else as plain text. */
export function JsonView({ value }: { value: unknown }): ReactNode {
  const tree = useMemo(() => (typeof value === 'string' ? tryParseJson(value) : value), [value]);
  const asText = (): string => (typeof value === 'string' ? value : JSON.stringify(value ?? null, null, 2));
  if (!hasEntries(tree)) return <CodeBlock code={asText()} />;
  return (
    <CodeFrame copy={asText}>
      <Entries value={tree} allowance={OPEN_ROWS} />
    </CodeFrame>
  );
}
