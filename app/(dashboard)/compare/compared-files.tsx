'use client';

import { type ReactNode, useMemo } from 'react';
import { FileNote, startsOpen } from '@/components/capture/changed-files';
import { FileDiffView } from '@/components/diff/file-diff-view';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { Skeleton } from '@/components/ui/progress';
import { useFetched } from '@/components/ui/use-fetched';
import type { TrialWork } from '@/core/captures/views';
import { describeOmitted, diffOfPair, type FilePair, pairFiles } from '@/core/comparisons/changed-files';
import { trialWorkHref } from '@/core/links';
import type { FileChangesView } from '@/core/records/file-changes';
import { SIDES, type Sides } from '@/core/runs/sides';
import { markBudget } from '@/core/skills/diff-text';

const OUTCOMES: Record<FilePair['outcome'], string> = {
  different: 'Different',
  baseline: 'Baseline only',
  candidate: 'Candidate only',
  unknown: 'Not compared',
  same: 'Same in both',
};

function FilePairs({ ids, baseline, candidate }: { ids: Sides<string> } & Sides<FileChangesView | null>): ReactNode {
  const pairs = useMemo(() => {
    const budget = markBudget();
    return pairFiles({ baseline, candidate }).map((pair) => ({ ...pair, diff: diffOfPair(pair, budget) }));
  }, [baseline, candidate]);
  return (
    <section aria-label="Compared files" className="@container divide-y">
      {pairs.map((pair, index) => (
        <FileDiffView
          key={pair.path}
          file={pair.diff}
          layout={pair.outcome === 'different' ? 'split' : 'unified'}
          defaultOpen={pair.outcome !== 'same' && startsOpen([pair.baseline, pair.candidate], index)}
          badge={<Badge tone={pair.outcome === 'same' ? 'neutral' : 'warn'}>{OUTCOMES[pair.outcome]}</Badge>}
          note={
            <div className="grid gap-x-8 gap-y-1 @xl:grid-cols-2">
              {SIDES.map((side) => {
                const file = pair[side];
                if (file) return <FileNote key={side} captureId={ids[side]} file={file} side={side} />;
                const fact = pair.outcome === 'unknown' ? 'does not list it' : 'did not write or delete it';
                return (
                  <p key={side} className="self-center">
                    The {side} {fact}.
                  </p>
                );
              })}
            </div>
          }
        />
      ))}
      {pairs.length === 0 && <p className="px-4 py-3 text-muted">No changed file is listed.</p>}
      {Object.entries({ baseline, candidate }).map(
        ([side, changes]) =>
          changes &&
          changes.omitted > 0 && (
            <p key={side} className="px-4 py-2 text-muted">
              In the {side}, {describeOmitted(changes)}
            </p>
          ),
      )}
    </section>
  );
}

/** The files of two trials, given by their captures' ids. They can run to megabytes, so they stay out of the HTML. */
export function ComparedFiles({ title, ids }: { title: string; ids: Sides<string> }): ReactNode {
  const baseline = useFetched<TrialWork>(trialWorkHref(ids.baseline));
  const candidate = useFetched<TrialWork>(trialWorkHref(ids.candidate));
  if (baseline.stale || candidate.stale) return <Skeleton label="Loading the files" />;
  const changes = { baseline: baseline.value?.file_changes, candidate: candidate.value?.file_changes };
  const error = baseline.error ?? candidate.error;
  const lacking = SIDES.find((side) => !changes[side]);
  const description = lacking
    ? `The ${lacking}’s trial had no folder, or its files are not kept.`
    : 'Where both wrote a file, the diff leads from the baseline’s to the candidate’s.';
  return (
    <Card title={title} description={error ?? description} flush>
      {!error && <FilePairs ids={ids} baseline={changes.baseline ?? null} candidate={changes.candidate ?? null} />}
    </Card>
  );
}
