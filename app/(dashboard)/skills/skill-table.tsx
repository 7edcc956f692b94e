'use client';

import type { ReactNode } from 'react';
import { SimulatedBadge } from '@/components/capture/model-name';
import { VerdictBadge } from '@/components/comparison/verdict-badge';
import type { Column } from '@/components/table/column';
import { DataTable } from '@/components/table/data-table';
import { Badge } from '@/components/ui/badge';
import { Time } from '@/components/viewer/time';
import { formatCount, formatScore } from '@/core/format/number';
import { skillHref } from '@/core/links';
import { isSimulatedModel } from '@/core/models/simulated';
import type { RunListing } from '@/core/runs/run';
import type { SkillSummary } from '@/core/skills/views';

export interface SkillRow extends SkillSummary {
  listing_tokens: number;
  /** Its file was deleted, or holds another skill now. */
  gone: boolean;
  /** A benchmark's latest run, if it used the current version. */
  run: Pick<RunListing, 'score' | 'verdict' | 'model'> | null;
}

const COLUMNS: Column<SkillRow>[] = [
  {
    id: 'name',
    header: 'Skill',
    grow: true,
    sortValue: (skill) => skill.name,
    cell: ({ name, description, gone, run }) => (
      <>
        <span className="flex flex-wrap items-center gap-x-1.5">
          <span className="truncate font-medium">{name}</span>
          {gone && <Badge tone="warn">Deleted or renamed</Badge>}
          {isSimulatedModel(run?.model) && <SimulatedBadge />}
        </span>
        <span className="block truncate text-xs/5 text-muted">{description || 'No description'}</span>
      </>
    ),
  },
  { id: 'team', header: 'Team', from: 'md', sortValue: (skill) => skill.team, cell: (skill) => skill.team },
  {
    id: 'version',
    header: 'Version',
    numeric: true,
    sortValue: (skill) => skill.version,
    cell: (skill) => `v${skill.version}`,
  },
  {
    id: 'listing',
    header: 'Listing tokens',
    numeric: true,
    from: 'md',
    sortValue: (skill) => skill.listing_tokens,
    cell: (skill) => formatCount(skill.listing_tokens),
  },
  {
    id: 'score',
    header: 'Score',
    numeric: true,
    sortValue: ({ run }) => run?.score ?? null,
    cell: ({ run }) => formatScore(run?.score),
  },
  {
    id: 'verdict',
    header: 'Verdict',
    from: 'sm',
    fold: true,
    cell: ({ run }) => <VerdictBadge verdict={run?.verdict} />,
  },
  {
    id: 'changed',
    header: 'Changed',
    numeric: true,
    from: 'md',
    sortValue: (skill) => Date.parse(skill.created_at),
    cell: (skill) => (
      <span className="text-muted">
        <Time value={skill.created_at} />
      </span>
    ),
  },
];

export function SkillTable({ skills }: { skills: SkillRow[] }): ReactNode {
  return <DataTable label="Skills" columns={COLUMNS} rows={skills} rowId={skillHref} rowHref={skillHref} />;
}
