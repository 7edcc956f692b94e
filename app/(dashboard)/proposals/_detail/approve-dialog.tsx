'use client';

import { Check } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { approve } from '@/app/(dashboard)/proposals/actions';
import { InlineCode } from '@/components/text/code-block';
import { Button } from '@/components/ui/button';
import { FormDialog } from '@/components/ui/form-dialog';
import { Field, Input } from '@/components/ui/input';
import { Notice } from '@/components/ui/notice';
import { Segmented } from '@/components/ui/segmented';
import type { ActionResult } from '@/components/ui/use-action';
import { plural } from '@/core/format/number';
import type { ProposalListing } from '@/core/proposals/proposal';
import type { PlannedApproval } from '@/services/proposals/decide-proposal';

/** What approval would write, or why it would be refused. */
export type Approval = ActionResult<PlannedApproval | null>;

const WAYS = [
  { value: 'write', label: 'Write to the folder' },
  { value: 'branch', label: 'Commit to a new branch' },
] as const;

function describeWrite(approval: Approval, toBranch: boolean): string {
  if (approval.error !== undefined) return 'It cannot be approved from here.';
  const { value: plan } = approval;
  if (plan === null)
    return "It becomes the next version. This server has no checkout of the skill, so no file is written: download the patch, and apply it in the skill's folder.";
  if (toBranch)
    return 'It is committed with its evidence as the message. The work tree stays as it is until you merge the branch.';
  const isOne = plan.paths.length === 1;
  if (plan.applied)
    return `It becomes the next version. ${isOne ? plan.paths[0] : 'The folder'} holds the edit already.`;
  const where = isOne ? plan.paths[0] : plural(plan.paths.length, 'file');
  return `It becomes the next version and is written to ${where}. You can restore any earlier version later.`;
}

export function Approve({ proposal, approval }: { proposal: ProposalListing; approval: Approval }): ReactNode {
  const { id, skill, flags } = proposal;
  const [way, setWay] = useState<(typeof WAYS)[number]['value']>('write');
  const plan = approval.error === undefined ? approval.value : null;
  const branch = way === 'branch' ? plan?.branch : null;
  const flagged = flags.length > 0 ? ` It has ${plural(flags.length, 'flag')} to check first.` : '';
  const script = flags.find(({ kind }) => kind === 'script');
  const writing =
    plan?.applied === false ? 'Approve and write' : approval.error ? 'Approve' : 'Approve without writing';
  return (
    <FormDialog
      title={`Approve this edit of ${skill}?`}
      description={describeWrite(approval, Boolean(branch)) + flagged}
      trigger={
        <Button variant="primary" icon={<Check />}>
          Approve
        </Button>
      }
      submit={branch ? 'Approve and commit' : writing}
      disabled={approval.error !== undefined || Boolean(branch?.refusal)}
      action={(form) => approve(id, branch ? String(form.get('branch')).trim() : undefined)}
    >
      {plan && plan.paths.length > 1 && (
        <ul className="flex flex-col items-start gap-1 wrap-anywhere" aria-label="Files">
          {plan.paths.map((path) => (
            <li key={path}>
              <InlineCode>{path}</InlineCode>
            </li>
          ))}
        </ul>
      )}
      {script && <Notice tone="warn">{script.message}</Notice>}
      {plan?.branch && (
        <div className="self-start">
          <Segmented label="Where it goes" options={WAYS} value={way} onChange={setWay} />
        </div>
      )}
      {branch?.refusal && <Notice tone="warn">{branch.refusal}</Notice>}
      {branch?.refusal === null && (
        <Field label="Branch">
          <Input name="branch" required spellCheck={false} className="font-mono text-xs" defaultValue={branch.name} />
        </Field>
      )}
      {approval.error && <Notice tone="warn">{approval.error}</Notice>}
    </FormDialog>
  );
}
