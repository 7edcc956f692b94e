import type { ReactNode } from 'react';
import { ModelName } from '@/components/capture/model-name';
import { DiffCard } from '@/components/diff/diff-card';
import { CodeBlock } from '@/components/text/code-block';
import { withCode } from '@/components/text/with-code';
import { DownloadLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Notice } from '@/components/ui/notice';
import type { Conflict, Edit, Proposal } from '@/core/proposals/proposal';
import type { ProposalWithChanges } from '@/services/proposals/get-proposal';

function Rationale({ proposal: { rationale, proposer_model, origin } }: { proposal: Proposal }): ReactNode {
  if (rationale === '') return null;
  const author = (
    <>
      {origin === 'edited' ? 'For the proposal that this was edited from, by' : 'In the words of'}{' '}
      <ModelName model={proposer_model} />
    </>
  );
  return (
    <Card title="Why" description={origin === 'routing' ? 'From a routing check' : author}>
      <p className="max-w-4xl whitespace-pre-wrap wrap-anywhere">{withCode(rationale)}</p>
    </Card>
  );
}

export function describeEdits(edits: Edit[]): string {
  return edits
    .map(({ file, find, replace }) =>
      find
        ? `Find${file ? ` in ${file}` : ''}:\n${find}\nReplace with:\n${replace}`
        : `Append${file ? ` to ${file}` : ''}:\n${replace}`,
    )
    .join('\n\n');
}

function RefusedEdits({ edits }: { edits: Edit[] }): ReactNode {
  if (edits.length === 0) return null;
  return (
    <Card title="The edits that were refused" description="They were not run for this proposal.">
      <CodeBlock code={describeEdits(edits)} />
    </Card>
  );
}

export function ProposedEdit({ proposal, changes, text, scripts }: ProposalWithChanges): ReactNode {
  const { id, flags, edits } = proposal;
  const download = (
    <DownloadLink size="sm" href={`/api/v1/proposals/${id}/patch`}>
      Download patch
    </DownloadLink>
  );
  return (
    <>
      {flags.length > 0 && (
        <Notice tone="warn" title="Check before you approve">
          <ul className="list-disc pl-4">
            {flags.map(({ kind, message }) => (
              <li key={kind}>{message}</li>
            ))}
          </ul>
        </Notice>
      )}
      <Rationale proposal={proposal} />
      {changes ? (
        <DiffCard key={id} title="The edit" diff={changes} text={text} scripts={scripts} actions={download} />
      ) : (
        <RefusedEdits edits={edits} />
      )}
    </>
  );
}

export function Conflicts({ conflicts, baseVersion }: { conflicts: Conflict[]; baseVersion: number }): ReactNode {
  if (conflicts.length === 0) return null;
  const sides = [
    ['base', `In v${baseVersion}`],
    ['current', 'In the current version'],
    ['proposed', 'In this proposal'],
  ] as const;
  return (
    <Card title="Conflicts" description="The current version and this proposal change the same lines." flush>
      <ul className="divide-y">
        {conflicts.map((conflict) => (
          <li key={`${conflict.file} ${conflict.line}`} className="grid gap-x-3 gap-y-2 px-4 py-3 lg:grid-cols-3">
            <p className="font-medium wrap-anywhere lg:col-span-3">
              {conflict.file}, line {conflict.line}
            </p>
            {sides.map(([side, label]) => (
              <div key={side} className="min-w-0">
                <p className="mb-1 text-xs text-muted">{label}</p>
                {conflict[side] ? <CodeBlock code={conflict[side]} /> : <p className="py-2 text-muted">Nothing</p>}
              </div>
            ))}
          </li>
        ))}
      </ul>
    </Card>
  );
}
