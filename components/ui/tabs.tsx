'use client';

import * as Primitive from 'radix-ui/tabs';
import type { ReactNode } from 'react';

export interface Tab {
  value: string;
  label: string;
  count?: number;
  /** Mounted only while its tab is open. */
  content: ReactNode;
}

interface TabsProps {
  label: string;
  tabs: Tab[];
  /** With `onChange`, for a tab that is kept in the URL. An unknown value opens the first tab. */
  value?: string;
  onChange?: (value: string) => void;
}

export function Tabs({ label, tabs, value, onChange }: TabsProps): ReactNode {
  const first = tabs[0]?.value;
  const known = value === undefined || tabs.some((tab) => tab.value === value);
  return (
    <Primitive.Root defaultValue={first} value={known ? value : first} onValueChange={onChange} className="min-w-0">
      <Primitive.List aria-label={label} className="flex gap-5 overflow-x-auto shadow-[inset_0_-1px_var(--color-line)]">
        {tabs.map((tab) => (
          <Primitive.Trigger
            key={tab.value}
            value={tab.value}
            className="flex h-9 shrink-0 items-center gap-1.5 border-b-2 border-transparent font-medium text-muted -outline-offset-2 hover:text-ink data-[state=active]:border-ink data-[state=active]:text-ink"
          >
            {tab.label}
            {tab.count !== undefined && (
              <span className="rounded bg-hover px-1 text-xs text-muted tabular-nums">{tab.count}</span>
            )}
          </Primitive.Trigger>
        ))}
      </Primitive.List>
      {tabs.map((tab) => (
        <Primitive.Content key={tab.value} value={tab.value} className="pt-4">
          {tab.content}
        </Primitive.Content>
      ))}
    </Primitive.Root>
  );
}
