'use client';

import { ChevronLeft, ChevronRight } from 'lucide-react';
import { parseAsString } from 'nuqs';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { type Option, Select } from '@/components/ui/input';
import { LoadingBar } from '@/components/ui/loading-bar';
import { Segmented } from '@/components/ui/segmented';
import { formatCount } from '@/core/format/number';
import type { Paging } from '@/core/page-of';
import { useServerParams } from './use-server-params';
import { SearchFilter } from './value-filters';

interface Control {
  /** The URL parameter that the server renders the page by. */
  param: string;
  label: string;
}

/** Whatever changes a list also takes it back to its first page. */
function useServerParam(param: string): { value: string | null; set: (value: string | null) => void; bar: ReactNode } {
  const parsers: Record<string, typeof parseAsString> = { page: parseAsString, [param]: parseAsString };
  const [values, setValues, loading] = useServerParams(parsers);
  const set = (value: string | null): void => void setValues({ page: null, [param]: value });
  return { value: values[param] ?? null, set, bar: loading && <LoadingBar /> };
}

type ChoiceProps<Choice> = Control & { options: Choice[]; value: string };

export function UrlSegmented({ param, ...choice }: ChoiceProps<Option>): ReactNode {
  const { set, bar } = useServerParam(param);
  return (
    <>
      {bar}
      <Segmented {...choice} onChange={set} />
    </>
  );
}

export function UrlSelect({ param, label, ...choice }: ChoiceProps<Option | string>): ReactNode {
  const { set, bar } = useServerParam(param);
  return (
    <>
      {bar}
      <Select aria-label={label} {...choice} onChange={(event) => set(event.target.value || null)} />
    </>
  );
}

export function UrlSearch({ param, label }: Control): ReactNode {
  const { value, set, bar } = useServerParam(param);
  return (
    <>
      {bar}
      <SearchFilter label={label} value={value} onChange={set} />
    </>
  );
}

/** `label` names the items, in the plural. It is left out while they fit on one page. */
export function UrlPager({ param, label, paging: { page, size, total } }: Control & { paging: Paging }): ReactNode {
  const { set, bar } = useServerParam(param);
  if (total <= size) return null;
  return (
    <nav aria-label={`Pages of ${label}`} className="flex items-center justify-end gap-1 px-4 py-2">
      {bar}
      <span className="mr-1 text-xs text-muted tabular-nums">
        {formatCount((page - 1) * size + 1)}–{formatCount(Math.min(page * size, total))} of {formatCount(total)} {label}
      </span>
      <Button size="icon" aria-label={`Previous ${label}`} disabled={page === 1} onClick={() => set(String(page - 1))}>
        <ChevronLeft />
      </Button>
      <Button
        size="icon"
        aria-label={`Next ${label}`}
        disabled={page * size >= total}
        onClick={() => set(String(page + 1))}
      >
        <ChevronRight />
      </Button>
    </nav>
  );
}
