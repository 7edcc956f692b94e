'use client';

import type { ReactNode } from 'react';
import { ModelName } from '@/components/capture/model-name';
import type { Column } from '@/components/table/column';
import { DataTable } from '@/components/table/data-table';
import { Card } from '@/components/ui/card';
import { TextLink } from '@/components/ui/text-link';
import { StatusIcon } from '@/components/ui/tone';
import { formatCount, formatDelta, formatScore, UNKNOWN } from '@/core/format/number';
import { compareHref, runHref } from '@/core/links';
import { anyAgentName } from '@/core/runs/agent-name';
import type { AgentRow } from '@/core/runs/agent-rows';
import type { RunListing } from '@/core/runs/run';
import { runCost } from '@/core/runs/run-cost';

function Agent({ run }: { run: RunListing }): ReactNode {
  return (
    <>
      <span className="block truncate font-medium">{anyAgentName(run)}</span>
      <span className="block text-xs/5 text-muted">
        <ModelName model={run.model} />
      </span>
    </>
  );
}

function Outcome({ run }: { run: RunListing | undefined }): ReactNode {
  if (!run) return UNKNOWN;
  const { id, status, passed, score, prompts_passed, prompts_failed } = run;
  const isComplete = status === 'complete';
  return (
    <TextLink href={runHref(id)} className="block hover:opacity-80">
      <span className="flex items-center justify-end gap-1.5">
        {isComplete && (
          <StatusIcon tone={passed ? 'good' : 'bad'} label={passed ? 'Passing' : 'Failing'} className="size-3.5" />
        )}
        {formatScore(score)}
      </span>
      <span className="block text-xs/5 text-muted">
        {isComplete ? `${formatCount(prompts_passed)} of ${formatCount(prompts_passed + prompts_failed)}` : status}
      </span>
    </TextLink>
  );
}

function Gain({ row: { run, without, gain } }: { row: AgentRow }): ReactNode {
  if (!without || gain === null) return UNKNOWN;
  return <TextLink href={compareHref({ baseline: without.id, candidate: run.id })}>{formatDelta(gain)}</TextLink>;
}

const AGENT: Column<AgentRow> = { id: 'agent', header: 'Agent', grow: true, cell: ({ run }) => <Agent run={run} /> };
const SCORE: Column<AgentRow> = {
  id: 'score',
  header: 'Score',
  numeric: true,
  cell: ({ run }) => <Outcome run={run} />,
};

const WITH_AND_WITHOUT: Column<AgentRow>[] = [
  { ...SCORE, header: 'With skills' },
  { id: 'without', header: 'Without', numeric: true, cell: ({ without }) => <Outcome run={without} /> },
  { id: 'gain', header: 'Skills add', numeric: true, from: 'sm', cell: (row) => <Gain row={row} /> },
];

const USAGE: Column<AgentRow>[] = [
  { id: 'tokens', header: 'Tokens', numeric: true, from: 'md', cell: ({ run }) => formatCount(run.total_tokens) },
  { id: 'cost', header: 'Cost', numeric: true, from: 'md', cell: ({ run }) => runCost(run) },
];

export function AgentsCard({ rows, currentId }: { rows: AgentRow[]; currentId: string }): ReactNode {
  const scores = rows.some(({ without }) => without) ? WITH_AND_WITHOUT : [SCORE];
  return (
    <Card title="Agents" description="Each agent’s score, and how many prompts it passed." flush>
      <DataTable
        label="Agents"
        columns={[AGENT, ...scores, ...USAGE]}
        rows={rows}
        rowId={({ run }) => run.id}
        rowHref={({ run }) => runHref(run.id)}
        selectedId={rows.find(({ run, without }) => [run.id, without?.id].includes(currentId))?.run.id}
      />
    </Card>
  );
}
