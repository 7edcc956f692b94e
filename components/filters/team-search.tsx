import { createLoader, parseAsString } from 'nuqs/server';
import type { ReactNode } from 'react';
import { UrlSearch, UrlSelect } from './url-controls';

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
