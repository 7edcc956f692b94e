import type { ReactNode } from 'react';
import { UrlPager, UrlSegmented } from '@/components/filters/url-controls';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { formatCount, formatRatio } from '@/core/format/number';
import { pageOf } from '@/core/page-of';
import type { RoutedPrompt } from '@/core/routing/routing';
import { RISK_LABELS } from '@/core/routing/wording';
import { excerpt } from '@/core/text';

const PAGE_SIZE = 10;

function PromptRow({ prompt }: { prompt: RoutedPrompt }): ReactNode {
  const { text, risk, route, expected, candidates, model_route, decided_by } = prompt;
  const notes = [
    expected !== null && expected !== route && `Expected ${expected}`,
    decided_by && `“${decided_by}” decides`,
    model_route !== undefined && `The model chose ${model_route ?? 'nothing'}`,
  ].filter(Boolean);
  return (
    <li className="grid gap-x-6 gap-y-1.5 px-4 py-2.5 md:grid-cols-[minmax(0,1fr)_22rem]">
      <div>
        <p className="wrap-anywhere">{excerpt(text, 240)}</p>
        <p className="mt-0.5 flex flex-wrap items-center gap-x-2 text-xs text-muted wrap-anywhere">
          {risk && <Badge tone={risk === 'close_call' ? 'warn' : 'bad'}>{RISK_LABELS[risk]}</Badge>}
          {notes.join(' · ')}
        </p>
      </div>
      <div className="min-w-0 text-xs/5 tabular-nums">
        {route === null && <span className="text-muted">No route</span>}
        {candidates.slice(0, route === null ? 0 : 2).map(({ name, score, jaccard }) => (
          <p key={name} className={`flex gap-3 ${name === route ? 'font-medium' : 'text-muted'}`}>
            <span className="flex-1 truncate">{name}</span>
            {formatRatio(score)}
            <span className="font-normal text-muted">Jaccard {formatRatio(jaccard)}</span>
          </p>
        ))}
      </div>
    </li>
  );
}

export function PromptsCard({
  prompts,
  show,
  page,
}: {
  prompts: RoutedPrompt[];
  show: 'risk' | 'all';
  page: number;
}): ReactNode {
  const atRisk = prompts.filter(({ risk }) => risk !== null);
  const { items, paging } = pageOf(show === 'all' ? prompts : atRisk, page, PAGE_SIZE);
  const options = [
    { value: 'risk', label: `At risk (${formatCount(atRisk.length)})` },
    { value: 'all', label: `All (${formatCount(prompts.length)})` },
  ];
  const none =
    prompts.length > 0
      ? 'No prompt is at risk.'
      : 'No benchmark in the workspace uses these skills, so there are no prompts.';
  return (
    <Card
      title="Prompts"
      flush
      actions={<UrlSegmented param="show" label="Prompts to show" options={options} value={show} />}
    >
      {items.length === 0 && <p className="p-4 text-muted">{none}</p>}
      <ul className="divide-y">
        {items.map((prompt) => (
          <PromptRow key={prompts.indexOf(prompt)} prompt={prompt} />
        ))}
      </ul>
      <UrlPager param="page" label="prompts" paging={paging} />
    </Card>
  );
}
