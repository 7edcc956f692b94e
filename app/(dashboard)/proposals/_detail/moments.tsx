import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { TextLink } from '@/components/ui/text-link';
import { StatusIcon } from '@/components/ui/tone';
import { captureHref } from '@/core/links';
import type { FixSource, MomentResult } from '@/core/proposals/proposal';
import { passedOf } from '@/core/proposals/wording';

function Moment({ result, recorded }: { result: MomentResult; recorded?: FixSource['moments'][number] }): ReactNode {
  const { failing, held_out, baseline, candidate } = result;
  return (
    <li className="flex flex-wrap items-start gap-x-4 gap-y-1 px-4 py-2.5">
      <div className="flex min-w-0 flex-1 basis-72 gap-2.5">
        <StatusIcon tone={failing ? 'bad' : 'good'} label={failing ? 'Went wrong' : 'Went well'} className="mt-0.5" />
        {recorded ? (
          <div className="min-w-0">
            <TextLink href={captureHref(recorded.capture_id)} className="line-clamp-1 wrap-anywhere">
              {recorded.asked}
            </TextLink>
            <p className="line-clamp-2 font-mono text-xs/5 text-muted wrap-anywhere">{recorded.step}</p>
            {recorded.mistake && (
              <p className="line-clamp-2 text-xs/5 text-muted wrap-anywhere">Then: {recorded.mistake}</p>
            )}
          </div>
        ) : (
          <p className="text-muted">Its content is no longer kept.</p>
        )}
      </div>
      <p className="ml-auto flex items-center gap-2 whitespace-nowrap tabular-nums">
        {held_out && <Badge title="The proposer never saw this session">Held out</Badge>}
        <TextLink href={captureHref(baseline.capture_id)} title="A next step of the current version">
          {passedOf([result], 'baseline')}
        </TextLink>
        →
        <TextLink href={captureHref(candidate.capture_id)} title="A next step with the edit">
          {passedOf([result], 'candidate')}
        </TextLink>
      </p>
    </li>
  );
}

export function Moments({ results, source }: { results: MomentResult[]; source: FixSource | null }): ReactNode {
  return (
    <Card
      title="Moments"
      description="What was asked, the step that the agent really took, and how many next steps passed without the edit and with it."
      flush
    >
      <ul className="divide-y">
        {results.map((result) => (
          <Moment key={result.id} result={result} recorded={source?.moments.find(({ id }) => id === result.id)} />
        ))}
      </ul>
    </Card>
  );
}
