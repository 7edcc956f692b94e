'use client';

import { Check, Pencil, RefreshCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { approve, cancel, rebase, reject, suggestFix } from '@/app/(dashboard)/proposals/actions';
import { ActionButton } from '@/components/ui/action-button';
import { Button, ButtonLink } from '@/components/ui/button';
import { FormDialog } from '@/components/ui/form-dialog';
import { Field, Textarea } from '@/components/ui/input';
import { proposalHref } from '@/core/format/links';
import { plural } from '@/core/format/number';
import type { ProposalListing } from '@/core/improvement/proposal';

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

function Approve({ proposal: { id, skill, flags } }: { proposal: ProposalListing }): ReactNode {
  const flagged = flags.length > 0 ? ` It has ${plural(flags.length, 'flag')} to check first.` : '';
  const trigger = (
    <Button variant="primary">
      <Check />
      Approve
    </Button>
  );
  return (
    <FormDialog
      title={`Approve this edit of ${skill}?`}
      description={`It becomes the next version and is written to SKILL.md. You can restore any earlier version later.${flagged}`}
      trigger={trigger}
      submit="Approve and write"
      action={() => approve(id)}
    />
  );
}

/** What a reviewer can do with a proposal in its status. */
export function DecisionButtons({ proposal }: { proposal: ProposalListing }): ReactNode {
  const { id, status, run_id, skill, objective, max_cost_usd } = proposal;
  if (status === 'approved') return null;
  if (status === 'preparing') {
    return (
      <ActionButton variant="secondary" action={() => cancel(id)}>
        Cancel
      </ActionButton>
    );
  }
  const isOpen = status === 'pending' || status === 'stale';
  return (
    <>
      <ButtonLink href={`${proposalHref(id)}/edit`}>
        <Pencil />
        Edit and test
      </ButtonLink>
      {isOpen && <Reject id={id} />}
      {status === 'pending' && <Approve proposal={proposal} />}
      {status === 'stale' && (
        <ActionButton variant="primary" action={() => rebase(id)}>
          <RefreshCw />
          Rebase and test
        </ActionButton>
      )}
      {!isOpen && (
        <ActionButton
          variant="secondary"
          action={() => suggestFix({ run: run_id, skill, objective, max_cost_usd: max_cost_usd ?? undefined })}
        >
          <RefreshCw />
          Ask again
        </ActionButton>
      )}
    </>
  );
}
