'use client';

import type { ReactNode } from 'react';
import { CopyButton } from '@/components/ui/copy-button';
import { LongText } from './long-text';

export function CodeFrame({ copy, children }: { copy: string | (() => string); children: ReactNode }): ReactNode {
  return (
    <div className="relative min-w-0 rounded-md border bg-subtle py-2 pr-10 pl-3 font-mono text-xs/5">
      {children}
      <div className="absolute top-1 right-1">
        <CopyButton text={copy} />
      </div>
    </div>
  );
}

export function CodeBlock({ code }: { code: string }): ReactNode {
  return (
    <CodeFrame copy={code}>
      <LongText text={code} />
    </CodeFrame>
  );
}

export function InlineCode({ children }: { children: ReactNode }): ReactNode {
  return <code className="rounded bg-hover px-1 py-px text-xs text-ink">{children}</code>;
}
