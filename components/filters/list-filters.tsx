import { SearchX } from 'lucide-react';
import { createLoader, parseAsString } from 'nuqs/server';
import type { ReactNode } from 'react';
import { EmptyState } from '@/components/ui/card';
import { formatCount } from '@/core/format/number';
import { UrlSearch, UrlSegmented, UrlSelect } from './url-controls';

export const loadTeamSearch = createLoader({ team: parseAsString, q: parseAsString });

interface TeamSearchProps {
  /** What is listed, in the plural. */
  label: string;
  teams: string[];
  team: string | null;
}

/** Narrows a list by `q` and, where there is a choice, by `team`. */
export function TeamSearch({ label, teams, team }: TeamSearchProps): ReactNode {
  const names = [...new Set(team ? [...teams, team] : teams)].sort();
  const options = [{ value: '', label: 'All teams' }, ...names];
  return (
    <search aria-label="Filters" className="flex flex-wrap items-center gap-2">
      <UrlSearch param="q" label={`Search ${label}`} />
      {(names.length > 1 || team) && <UrlSelect param="team" label="Team" options={options} value={team ?? ''} />}
    </search>
  );
}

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
