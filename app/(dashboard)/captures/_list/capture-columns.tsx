import type { ReactNode } from 'react';
import { CaptureLine, captureCost, captureTokens } from '@/components/capture/capture-line';
import { ModelName, SimulatedBadge } from '@/components/capture/model-name';
import type { Column } from '@/components/table/column';
import { Time } from '@/components/viewer/time';
import type { ListedCapture } from '@/core/captures/tail-rows';
import { formatRatio } from '@/core/format/number';
import { isSimulatedModel } from '@/core/models/simulated';
import { formatDuration } from '@/core/time/duration';

function muted(content: ReactNode): ReactNode {
  return <span className="block max-w-52 truncate text-muted">{content}</span>;
}

/** A narrow table has no model column, so the simulated model is labelled here. */
function time({ timestamp, model, requested_model, arrived }: ListedCapture): ReactNode {
  return muted(
    <>
      {arrived && <span className="mr-1.5 text-xs font-medium text-accent">New</span>}
      <Time value={timestamp} />
      {isSimulatedModel(model ?? requested_model) && (
        <span className="block @3xl:hidden">
          <SimulatedBadge model={model ?? requested_model} />
        </span>
      )}
    </>,
  );
}

export const CAPTURE_COLUMNS: Column<ListedCapture>[] = [
  { id: 'summary', header: 'Capture', grow: true, cell: (row) => <CaptureLine capture={row} /> },
  {
    id: 'model',
    header: 'Model',
    from: 'md',
    cell: (row) => muted(<ModelName model={row.model ?? row.requested_model} />),
  },
  { id: 'team', header: 'Team', from: 'lg', cell: (row) => muted(row.team) },
  { id: 'tokens', header: 'Tokens in / out', numeric: true, from: 'md', cell: captureTokens },
  {
    id: 'cost',
    header: 'Cost',
    numeric: true,
    from: 'sm',
    cell: (row) => (row.cost_usd === null ? muted(captureCost(row)) : captureCost(row)),
  },
  { id: 'duration', header: 'Took', numeric: true, from: 'lg', cell: (row) => muted(formatDuration(row.duration_ms)) },
  { id: 'score', header: 'Score', numeric: true, from: 'lg', cell: (row) => formatRatio(row.score) },
  { id: 'time', header: 'Time', numeric: true, cell: time },
];
