'use client';

import { Check, Pencil, RefreshCw, WandSparkles } from 'lucide-react';
import type { ReactNode } from 'react';
import { approve, askAnew, cancel, priceAgain, reject, retest } from '@/app/(dashboard)/proposals/actions';
import { SpendDialog } from '@/app/(dashboard)/proposals/spend-dialog';
import { readCap } from '@/components/run/estimate-and-cap';
import { ActionButton } from '@/components/ui/action-button';
import { Button, ButtonLink } from '@/components/ui/button';
import { FormDialog } from '@/components/ui/form-dialog';
import { Field, Textarea } from '@/components/ui/input';
import { Notice } from '@/components/ui/notice';
import type { ActionResult } from '@/components/ui/use-action';
import { plural } from '@/core/format/number';
import { proposalHref } from '@/core/links';
import type { ProposalListing } from '@/core/proposals/proposal';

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

/** What approval would write, or why it would be refused. */
type Approval = ActionResult<{ path: string; applied: boolean } | null>;

function describeWrite(approval: Approval): string {
  if (approval.error !== undefined) return 'It cannot be approved from here.';
  const { value: file } = approval;
  if (file === null)
    return "It becomes the next version. This server has no checkout of the skill, so no file is written: download the patch, and apply it in the skill's folder.";
  if (file.applied) return `It becomes the next version. ${file.path} holds the edit already.`;
  return `It becomes the next version and is written to ${file.path}. You can restore any earlier version later.`;
}

function Approve({ proposal, approval }: { proposal: ProposalListing; approval: Approval }): ReactNode {
  const { id, skill, flags } = proposal;
  const flagged = flags.length > 0 ? ` It has ${plural(flags.length, 'flag')} to check first.` : '';
  const writes = approval.error === undefined && approval.value?.applied === false;
  return (
    <FormDialog
      title={`Approve this edit of ${skill}?`}
      description={describeWrite(approval) + flagged}
      trigger={
        <Button variant="primary" icon={<Check />}>
          Approve
        </Button>
      }
      submit={writes ? 'Approve and write' : approval.error ? 'Approve' : 'Approve without writing'}
      disabled={approval.error !== undefined}
      action={() => approve(id)}
    >
      {approval.error && <Notice tone="warn">{approval.error}</Notice>}
    </FormDialog>
  );
}

const RETRIES = {
  rebase: {
    label: 'Rebase and test',
    submit: 'Test the merged edit',
    description:
      'The edit is merged into the current version, and tested as a new proposal. This one stays open until that has won its test.',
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
