'use client';

import { Search } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import { Input } from '@/components/ui/input';
import type { TextFilter } from './facet-filter';

const PAUSE_MS = 300;

/** Searches once typing pauses, and follows the URL when that changes under it, as on Back. */
export function SearchFilter({ label, value, onChange }: TextFilter & { label: string }): ReactNode {
  const [draft, setDraft] = useState<string>();
  const search = useEffectEvent((text: string) => {
    onChange(text || null);
    setDraft(undefined);
  });
  useEffect(() => {
    if (draft === undefined) return;
    const timer = setTimeout(() => search(draft), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [draft]);

  return (
    <span className="relative min-w-36 flex-1">
      <Search className="pointer-events-none absolute top-2.25 left-2.5 size-3.5 text-muted" />
      <Input
        type="search"
        aria-label={label}
        placeholder={label}
        maxLength={1000}
        value={draft ?? value ?? ''}
        onChange={(event) => setDraft(event.target.value)}
        className="w-full truncate pl-8"
      />
    </span>
  );
}
