'use client';

import clsx from 'clsx';
import { Search, X } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import { Button } from '@/components/ui/button';
import { Input, type Option, Select } from '@/components/ui/input';

/** The state of a filter that has one value or none. */
export interface TextFilter {
  value: string | null;
  onChange: (value: string | null) => void;
}

interface FacetFilterProps extends TextFilter {
  /** In the singular, such as "Team". */
  label: string;
  options: readonly (Option | string)[];
  /** Keeps its place while it has no options, for options that arrive later. */
  steady?: boolean;
}

/** Narrows a list to one value. It is left out while there is nothing to choose from. */
export function FacetFilter({ label, options, value, onChange, steady }: FacetFilterProps): ReactNode {
  const isEmpty = options.length === 0 && !value;
  if (isEmpty && !steady) return null;
  const listed = options.some((option) => (typeof option === 'string' ? option : option.value) === value);
  return (
    <Select
      aria-label={label}
      disabled={isEmpty}
      placeholder={`All ${label.toLowerCase()}s`}
      options={value && !listed ? [value, ...options] : options}
      value={value ?? ''}
      onChange={(event) => onChange(event.target.value || null)}
      className={clsx('max-w-52', isEmpty && 'opacity-55', value && '[&_select]:border-accent [&_select]:font-medium')}
    />
  );
}

/** A filter that was set by following a link, and can only be removed. */
export function FilterChip({ label, value, onChange }: Omit<FacetFilterProps, 'options'>): ReactNode {
  if (!value) return null;
  return (
    <span className="inline-flex h-8 max-w-64 items-center gap-1.5 rounded-md border border-accent pr-0.5 pl-2.5">
      <span className="text-muted">{label}</span>
      <span className="truncate font-medium" title={value}>
        {value}
      </span>
      <Button
        variant="ghost"
        size="icon"
        aria-label={`Remove the ${label.toLowerCase()} filter`}
        onClick={() => onChange(null)}
      >
        <X className="size-3.5" />
      </Button>
    </span>
  );
}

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
