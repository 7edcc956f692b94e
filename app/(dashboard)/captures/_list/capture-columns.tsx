import type { ReactNode } from 'react';
import { CaptureLine, captureCost } from '@/components/capture/capture-line';
import { ModelName, SimulatedBadge } from '@/components/capture/model-name';
import type { Column } from '@/components/table/column';
import { Time } from '@/components/viewer/time';
import type { CaptureSummary } from '@/core/capture/views';
import { formatDuration } from '@/core/format/duration';
import { formatCompact, formatRatio, UNKNOWN } from '@/core/format/number';
import { isSimulatedModel } from '@/core/format/simulated';

function tokens({ input_tokens, output_tokens, usage_estimated }: CaptureSummary): ReactNode {
  if (input_tokens === null) return UNKNOWN;
  return (
    <span title={usage_estimated ? 'Estimated: the provider reported no usage' : undefined}>
      {usage_estimated && '~'}
      {formatCompact(input_tokens)} / {formatCompact(output_tokens)}
    </span>
  );
}

function muted(content: ReactNode): ReactNode {
  return <span className="block max-w-52 truncate text-muted">{content}</span>;
}

/** A narrow table has no model column, so the simulated model is labelled here. */
function time({ timestamp, model, requested_model }: CaptureSummary): ReactNode {
  return muted(
    <>
      <Time value={timestamp} />
      {isSimulatedModel(model ?? requested_model) && (
        <span className="block @3xl:hidden">
          <SimulatedBadge />
        </span>
      )}
    </>,
  );
}

export const CAPTURE_COLUMNS: Column<CaptureSummary>[] = [
  { id: 'summary', header: 'Capture', grow: true, cell: (row) => <CaptureLine capture={row} /> },
  {
    id: 'model',
    header: 'Model',
    from: 'md',
    cell: (row) => muted(<ModelName model={row.model ?? row.requested_model} />),
  },
  { id: 'team', header: 'Team', from: 'lg', cell: (row) => muted(row.team) },
  { id: 'tokens', header: 'Tokens in / out', numeric: true, from: 'md', cell: tokens },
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
