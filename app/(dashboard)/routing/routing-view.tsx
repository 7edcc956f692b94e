import clsx from 'clsx';
import { Split } from 'lucide-react';
import { type ReactNode, Suspense } from 'react';
import { UrlPager, UrlSegmented } from '@/components/filters/url-controls';
import { InlineCode } from '@/components/text/code-block';
import { Badge } from '@/components/ui/badge';
import { Card, EmptyState } from '@/components/ui/card';
import { Stat, Stats } from '@/components/ui/figures';
import { Notice } from '@/components/ui/notice';
import type { Actor } from '@/core/access/actor';
import { sum } from '@/core/arithmetic';
import { formatCount, formatRatio, plural } from '@/core/format/number';
import { pageOf } from '@/core/page-of';
import { checkRouting } from '@/core/routing/check-routing';
import { similarityMatrix } from '@/core/routing/matrices';
import { profilesOf } from '@/core/routing/profile';
import type { Method, RoutedPrompt } from '@/core/routing/routing';
import { RISK_LABELS } from '@/core/routing/wording';
import { excerpt } from '@/core/text';
import type { Target, ViewedScope } from '@/services/routing/view-routing';
import { ConflictList } from './conflict-list';
import { ConfusionCard, MatrixTable } from './matrices';
import { RecentTakeovers } from './skill-routing';
import { TryPrompt } from './try-prompt';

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

interface PromptsCardProps {
  prompts: RoutedPrompt[];
  show: 'risk' | 'all';
  page: number;
}

function PromptsCard({ prompts, show, page }: PromptsCardProps): ReactNode {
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

/** The most rows with which the heat map fits beside the prompt box. */
const SIDE_BY_SIDE = 8;
const PAIRS_A_PAGE = 8;

interface RoutingViewProps {
  actor: Actor;
  target: Target;
  scope: ViewedScope;
  query: { method: Method; show: 'risk' | 'all'; page: number; pairs: number };
  /** Notices, given the close calls that have no answer from the model. */
  children(closeCalls: number): ReactNode;
}

export function RoutingView({ actor, target, scope, query, children }: RoutingViewProps): ReactNode {
  const { candidates, probes, answers, team } = scope;
  const { method } = query;
  const { prompts, pairs } = checkRouting(candidates, probes, { method, answers });
  const conflicts = pairs.filter(({ conflict }) => conflict);
  const shown = pageOf(conflicts, query.pairs, PAIRS_A_PAGE);
  const closeCalls = prompts.filter(({ conflict }) => conflict);
  const labelled = prompts.filter(({ expected }) => expected !== null);
  const tools = candidates.filter(({ kind }) => kind === 'tool').length;
  const heat = similarityMatrix(profilesOf(candidates), pairs, method);
  const notices = children(closeCalls.filter(({ model_route }) => model_route === undefined).length);
  if (candidates.length === 0) {
    return (
      <>
        {notices}
        <Card>
          <EmptyState icon={<Split />} title="There is nothing to route to yet">
            Choose a benchmark that has skills, or add some with <InlineCode>skillgauge skills add .</InlineCode>
          </EmptyState>
        </Card>
      </>
    );
  }
  return (
    <>
      <Stats>
        <Stat
          label={tools > 0 ? 'Skills and tools' : 'Skills'}
          value={formatCount(candidates.length)}
          hint={`${plural(sum(candidates.map(({ examples }) => examples.length)), 'request')} to learn from`}
        />
        <Stat
          label="Close calls"
          value={formatCount(closeCalls.length)}
          hint={`of ${plural(prompts.length, 'prompt')}`}
        />
        <Stat
          label="Misrouted"
          value={formatCount(labelled.filter(({ expected, route }) => expected !== route).length)}
          hint={`of ${formatCount(labelled.length)} with an expected route`}
        />
        <Stat label="Colliding pairs" value={formatCount(conflicts.length)} />
      </Stats>
      {scope.warnings.map((warning) => (
        <Notice key={warning} tone="warn">
          {warning}
        </Notice>
      ))}
      {notices}
      {'team' in target && (
        <Suspense>
          <RecentTakeovers actor={actor} scope={scope} method={method} />
        </Suspense>
      )}
      <div className={clsx('grid gap-4', heat.rows.length > 1 && heat.rows.length <= SIDE_BY_SIDE && 'xl:grid-cols-2')}>
        <TryPrompt key={JSON.stringify([target, method])} target={target} method={method} />
        {heat.rows.length > 1 && (
          <Card
            title="Similarity"
            description={`How alike the descriptions are, from 0 to 100.${heat.total > heat.rows.length ? ` These are the ${heat.rows.length} of ${formatCount(heat.total)} that collide most.` : ''}`}
          >
            <MatrixTable label="Similarity" matrix={heat} kind="similarity" />
          </Card>
        )}
      </div>
      <PromptsCard prompts={prompts} show={query.show} page={query.page} />
      {conflicts.length > 0 && (
        <Card title="Colliding pairs" flush>
          <ConflictList actor={actor} team={team} pairs={shown.items} />
          <UrlPager param="pairs" label="pairs" paging={shown.paging} />
        </Card>
      )}
      {'benchmark' in target && (
        <Suspense>
          <ConfusionCard actor={actor} benchmark={target.benchmark} scope={scope} prompts={prompts} />
        </Suspense>
      )}
    </>
  );
}
