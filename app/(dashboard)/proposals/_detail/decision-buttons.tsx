'use client';

import { Pencil, RefreshCw, WandSparkles } from 'lucide-react';
import type { ReactNode } from 'react';
import { askAnew, cancel, priceAgain, reject, retest } from '@/app/(dashboard)/proposals/actions';
import { SpendDialog } from '@/app/(dashboard)/proposals/spend-dialog';
import { readCap } from '@/components/run/estimate-and-cap';
import { ActionButton } from '@/components/ui/action-button';
import { Button, ButtonLink } from '@/components/ui/button';
import { FormDialog } from '@/components/ui/form-dialog';
import { Field, Textarea } from '@/components/ui/input';
import { proposalHref } from '@/core/links';
import type { ProposalListing } from '@/core/proposals/proposal';
import { type Approval, Approve } from './approve-dialog';

function Reject({ id }: { id: string }): ReactNode {
  return (
    <FormDialog
      title="Reject this proposal?"
      description="The next proposer for this skill is shown the edit and your reason."
      trigger={<Button>Reject</Button>}
      submit="Reject proposal"
      danger
      action={(form) => reject(id, String(form.get('reason')))}
    >
      <Field label="Reason (optional)">
        <Textarea name="reason" rows={3} maxLength={2000} />
      </Field>
    </FormDialog>
  );
}

const RETRIES = {
  rebase: {
    label: 'Rebase and test',
    submit: 'Test the merged edit',
    description:
      'The edit is merged into the current version, and tested as a new proposal. This one stays open until that has passed its test.',
  },
  retest: {
    label: 'Test again',
    submit: 'Test the same edit',
    description:
      'The same edit is tested as a new proposal, on the skill and the benchmark as they are now. The proposer is not asked again.',
  },
  ask: {
    label: 'Ask again',
    submit: 'Write and test an edit',
    description: 'A model writes a new edit, which is tested on the skill and the benchmark as they are now.',
  },
};

function RetryDialog({ id, way, primary }: { id: string; way: keyof typeof RETRIES; primary?: boolean }): ReactNode {
  const { label, ...texts } = RETRIES[way];
  return (
    <SpendDialog
      title={label}
      {...texts}
      estimate={() => priceAgain(id, way === 'ask')}
      action={(form) => (way === 'ask' ? askAnew : retest)(id, readCap(form))}
      trigger={
        <Button variant={primary ? 'primary' : 'secondary'}>
          {way === 'ask' ? <WandSparkles /> : <RefreshCw />}
          {label}
        </Button>
      }
    />
  );
}

interface DecisionProps {
  proposal: ProposalListing;
  /** It has a text that passed the checks. */
  hasEdit: boolean;
  hasConflicts: boolean;
  /** Null unless it is pending. */
  approval: Approval | null;
}

/** What a reviewer can do with a proposal in its status. */
export function DecisionButtons({ proposal, hasEdit, hasConflicts, approval }: DecisionProps): ReactNode {
  const { id, status, flags } = proposal;
  if (status === 'approved') return null;
  if (status === 'preparing') {
    return (
      <ActionButton variant="secondary" action={() => cancel(id)}>
        Cancel
      </ActionButton>
    );
  }
  const isOpen = status === 'pending' || status === 'stale';
  const isCutShort = status === 'pending' && flags.some(({ kind }) => kind === 'not_scored_on_test');
  const mayRetest = hasEdit && (status === 'failed' || status === 'discarded' || isCutShort);
  return (
    <>
      <ButtonLink variant={hasConflicts ? 'primary' : 'secondary'} href={`${proposalHref(id)}/edit`} icon={<Pencil />}>
        Edit and test
      </ButtonLink>
      {(!isOpen || hasConflicts) && <RetryDialog id={id} way="ask" />}
      {mayRetest && <RetryDialog id={id} way="retest" primary={status === 'failed'} />}
      {isOpen && <Reject id={id} />}
      {approval && <Approve proposal={proposal} approval={approval} />}
      {status === 'stale' && !hasConflicts && <RetryDialog id={id} way="rebase" primary />}
    </>
  );
}
