import { SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { EmptyState } from '@/components/ui/empty-state';
import { formatCount } from '@/core/format/number';
import { UrlSearch, UrlSegmented } from './url-controls';

/** Narrows a list of prompts by `show` and `q`. `counts` has the size of each choice, in the order to offer them. */
export function PromptFilters({ show, counts }: { show: string; counts: Record<string, number> }): ReactNode {
  const options = Object.entries(counts).map(([value, count]) => ({
    value,
    label: `${value.charAt(0).toUpperCase()}${value.slice(1)} ${formatCount(count)}`,
  }));
  return (
    <>
      <UrlSegmented param="show" label="Prompts to show" options={options} value={show} />
      <UrlSearch param="q" label="Search prompts" />
    </>
  );
}

export function NoPrompts({ show, search }: { show: string; search: string | null }): ReactNode {
  const kind = show === 'all' ? '' : `${show} `;
  return <EmptyState icon={<SearchX />} title={`No ${kind}prompts${search ? ' match this search' : ''}`} />;
}
