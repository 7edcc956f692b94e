import type { ReactNode } from 'react';
import { describeEdits } from '@/app/(dashboard)/proposals/_detail/the-edit';
import { CodeBlock } from '@/components/text/code-block';
import { withCode } from '@/components/text/with-code';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { Disclosure } from '@/components/ui/disclosure';
import type { Tone } from '@/components/ui/tone';
import { formatCompact, formatScore, plural } from '@/core/format/number';
import type { LoopCandidate } from '@/core/loops/loop';
import { CANDIDATE_LABELS } from '@/core/loops/wording';

const TONES: Record<LoopCandidate['status'], Tone> = {
  testing: 'accent',
  kept: 'good',
  outdone: 'neutral',
  discarded: 'neutral',
};

function Candidate({ round, status, point, reason, rationale, edits }: LoopCandidate): ReactNode {
  return (
    <li className="flex flex-col gap-1 px-4 py-3 wrap-anywhere">
      <p className="flex flex-wrap items-center gap-x-2">
        <span className="font-medium">Round {round}</span>
        <Badge tone={TONES[status]}>{CANDIDATE_LABELS[status]}</Badge>
        {point && (
          <span className="ml-auto text-muted tabular-nums">
            {point.partial && 'About '}
            {formatScore(point.score)} points, {formatCompact(point.tokens)} tokens
          </span>
        )}
      </p>
      {reason && <p>{reason}</p>}
      {rationale && <p className="line-clamp-4 text-muted">{withCode(rationale)}</p>}
      {edits.length > 0 && (
        <Disclosure summary={plural(edits.length, 'edit')} summaryClassName="text-muted">
          <CodeBlock code={describeEdits(edits)} />
        </Disclosure>
      )}
    </li>
  );
}

export function CandidateList({ history }: { history: LoopCandidate[] }): ReactNode {
  return (
    <Card title="Candidates" description="Each is an edit of the best version before it." flush>
      <ol className="divide-y">
        {history.map((candidate, index) => (
          <Candidate key={index} {...candidate} />
        ))}
      </ol>
    </Card>
  );
}
