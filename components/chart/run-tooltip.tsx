import type { ReactNode } from 'react';
import { ModelName } from '@/components/capture/model-name';
import { VerdictBadge } from '@/components/comparison/verdict';
import { Time } from '@/components/viewer/time';
import { formatUsd } from '@/core/format/money';
import { formatCount, formatScore } from '@/core/format/number';
import { agentName } from '@/core/runs/agent-name';
import type { HistoryPoint } from '@/core/runs/history';
import { ChartTooltip } from './chart-frame';

export function RunTooltip({ point }: { point: HistoryPoint | undefined }): ReactNode {
  if (!point) return null;
  const items = [
    { label: 'Started', value: <Time value={point.created_at} /> },
    { label: 'Agent', value: agentName(point) },
    {
      label: 'Model',
      value: (
        <span className="block max-w-48">
          <ModelName model={point.model} />
        </span>
      ),
    },
    { label: 'Skills', value: point.versions },
    { label: 'Prompts', value: formatCount(point.prompts) },
    { label: 'Score', value: `${formatScore(point.score)}${point.complete ? '' : ', unfinished'}` },
    { label: '95% interval', value: point.score_interval?.map(formatScore).join(' to ') },
    { label: 'Tokens', value: formatCount(point.tokens) },
    { label: 'Cost', value: formatUsd(point.cost_usd) },
    { label: 'Verdict', value: point.verdict && <VerdictBadge verdict={point.verdict} /> },
  ];
  return <ChartTooltip title={point.name} items={items.filter(({ value }) => value)} />;
}
