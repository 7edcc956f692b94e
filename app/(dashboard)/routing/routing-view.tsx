import clsx from 'clsx';
import { Split } from 'lucide-react';
import { type ReactNode, Suspense } from 'react';
import { UrlPager } from '@/components/filters/url-controls';
import { InlineCode } from '@/components/text/code-block';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { Notice } from '@/components/ui/notice';
import { Stat, Stats } from '@/components/ui/stat';
import type { Actor } from '@/core/access/actor';
import { sum } from '@/core/arithmetic';
import { formatCount, plural } from '@/core/format/number';
import { pageOf } from '@/core/page-of';
import { checkRouting } from '@/core/routing/check-routing';
import { similarityMatrix } from '@/core/routing/matrices';
import { profilesOf } from '@/core/routing/profile';
import type { Method } from '@/core/routing/routing';
import type { Target, ViewedScope } from '@/services/routing/view-routing';
import { ConflictList } from './conflict-list';
import { ConfusionCard } from './confusion-card';
import { MatrixTable } from './matrix-table';
import { PromptsCard } from './prompts-card';
import { RecentTakeovers } from './takeover-notices';
import { TryPrompt } from './try-prompt';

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
          label="Off their route"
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
