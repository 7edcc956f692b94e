import type { ReactNode } from 'react';
import { ActionButton } from '@/components/ui/action-button';
import { Notice } from '@/components/ui/notice';
import { TextLink } from '@/components/ui/text-link';
import type { Actor } from '@/core/access/actor';
import { compareHref } from '@/core/links';
import { may } from '@/services/authorize';
import type { BenchmarkStanding } from '@/services/history/list-standings';
import { acceptLevel } from './actions';

/** A benchmark's regression, for as long as it stands, and the way to accept it. */
export function StandingRegression({ actor, standing }: { actor: Actor; standing: BenchmarkStanding }): ReactNode {
  const { name, team, judged, regression } = standing;
  if (!regression || !judged) return null;
  const accept = may(actor, 'change', team) && (
    <ActionButton className="self-center" action={acceptLevel.bind(null, judged.id)}>
      Accept as the baseline
    </ActionButton>
  );
  return (
    <Notice tone="warn" title={`Unresolved regression in ${name}`} action={accept}>
      New runs are compared with the last run before{' '}
      <TextLink href={compareHref({ baseline: regression.outcome.baseline_id, candidate: regression.run_id })}>
        the regression
      </TextLink>
      , until one is back at that level. If the change is intended, accept the latest run.
    </Notice>
  );
}
