'use client';

import { type ReactNode, useMemo } from 'react';
import { SimulatedBadge } from '@/components/capture/model-name';
import { VerdictBadge } from '@/components/comparison/verdict';
import { type Column, numberColumn, timeColumn } from '@/components/table/column';
import { DataTable } from '@/components/table/data-table';
import { Badge } from '@/components/ui/badge';
import { formatUsd, usdColumn } from '@/core/format/money';
import { formatCompact, formatCount, formatScore, formatShare, plural } from '@/core/format/number';
import { skillHref } from '@/core/links';
import type { RunListing } from '@/core/runs/run';
import { costPerLoad, failureRate, isNeverLoaded, type SkillUsage } from '@/core/skills/usage';
import type { SkillSummary } from '@/core/skills/views';

export interface SkillRow extends SkillSummary {
  also_seen_in: string[];
  listing_tokens: number;
  /** Its file was deleted, or holds another skill now. */
  gone: boolean;
  /** A benchmark's latest run, if it used the current version. */
  run: Pick<RunListing, 'score' | 'verdict' | 'model'> | null;
}

const SKILL_COLUMNS: Column<SkillRow>[] = [
  {
    id: 'name',
    header: 'Skill',
    grow: true,
    sortValue: (skill) => skill.name,
    cell: ({ name, description, gone, run, seen_in_traffic }) => (
      <>
        <span className="flex flex-wrap items-center gap-x-1.5">
          <span className="truncate font-medium">{name}</span>
          {gone && <Badge tone="warn">Deleted or renamed</Badge>}
          {seen_in_traffic && <Badge>Seen in traffic</Badge>}
          <SimulatedBadge model={run?.model} />
        </span>
        <span className="block truncate text-xs/5 text-muted">{description || 'No description'}</span>
      </>
    ),
  },
  {
    id: 'team',
    header: 'Team',
    from: 'md',
    sortValue: (skill) => skill.team,
    cell: ({ team, also_seen_in }) => (
      <>
        {team}
        {also_seen_in.length > 0 && (
          <span className="block max-w-44 truncate text-xs/5 text-muted" title={also_seen_in.join(', ')}>
            Also used by {also_seen_in.length > 1 ? plural(also_seen_in.length, 'other team') : also_seen_in}
          </span>
        )}
      </>
    ),
  },
  numberColumn(
    'version',
    'Version',
    (skill) => skill.version,
    (version) => `v${version}`,
  ),
  numberColumn(
    'listing',
    'Listing tokens',
    (skill) => (skill.seen_in_traffic ? undefined : skill.listing_tokens),
    formatCount,
    'md',
  ),
  numberColumn('score', 'Score', ({ run }) => run?.score, formatScore),
  {
    id: 'verdict',
    header: 'Verdict',
    from: 'sm',
    fold: true,
    cell: ({ run }) => <VerdictBadge verdict={run?.verdict} />,
  },
  timeColumn('changed', 'Changed', (skill) => skill.created_at, 'md'),
];

/** Skills that were only seen in traffic have none of these figures. */
const SEEN_COLUMNS = SKILL_COLUMNS.filter(({ id }) => !['listing', 'score', 'verdict'].includes(id));

export function SkillTable({ skills }: { skills: SkillRow[] }): ReactNode {
  const hasFolders = skills.some(({ seen_in_traffic, run }) => !seen_in_traffic || run);
  return (
    <DataTable
      label="Skills"
      columns={hasFolders ? SKILL_COLUMNS : SEEN_COLUMNS}
      rows={skills}
      rowId={skillHref}
      rowHref={skillHref}
    />
  );
}

interface TrafficRow extends SkillUsage {
  in_library: boolean;
  href: string | null;
}

const trafficColumns = (rows: TrafficRow[]): Column<TrafficRow>[] => [
  {
    id: 'skill',
    header: 'Skill',
    grow: true,
    sortValue: ({ name }) => name,
    cell: (row) => (
      <span className="flex flex-wrap items-center gap-x-1.5">
        <span className="truncate font-medium">{row.name}</span>
        {isNeverLoaded(row) && (
          <Badge tone="warn" icon>
            Never loaded
          </Badge>
        )}
        {!row.in_library && <Badge>Not in the library</Badge>}
      </span>
    ),
  },
  numberColumn('loads', 'Loads', ({ loaded }) => loaded?.loads ?? 0, formatCount),
  numberColumn('failing', 'Failing', ({ loaded }) => failureRate(loaded), formatShare, 'sm'),
  numberColumn(
    'cost',
    'Cost',
    ({ loaded }) => loaded?.cost_usd,
    usdColumn(rows.map(({ loaded }) => loaded?.cost_usd ?? null)),
  ),
  numberColumn(
    'cost_per_load',
    'Cost per load',
    ({ loaded }) => costPerLoad(loaded),
    usdColumn(rows.map(({ loaded }) => costPerLoad(loaded) ?? null)),
    'md',
  ),
  numberColumn('listed_on', 'Listed on', ({ listed }) => listed?.share, formatShare, 'md'),
  numberColumn('tokens_on_listing', 'Tokens on listing', ({ listed }) => listed?.tokens, formatCompact, 'lg'),
  numberColumn('spent_on_listing', 'Spent on listing', ({ listed }) => listed?.cost_usd, formatUsd, 'sm'),
];

export function TrafficTable({ rows }: { rows: TrafficRow[] }): ReactNode {
  const columns = useMemo(() => trafficColumns(rows), [rows]);
  return (
    <DataTable
      label="Skills in traffic"
      columns={columns}
      rows={rows}
      rowId={(row) => row.name}
      rowHref={(row) => row.href}
      firstRows={10}
      sortParam="traffic_sort"
    />
  );
}
