import type { ReactNode } from 'react';
import { RunModel } from '@/components/capture/model-name';
import { SkillVersions } from '@/components/run/skill-versions';
import { TextLink } from '@/components/ui/text-link';
import { Time } from '@/components/viewer/time';
import type { Comparison } from '@/core/comparisons/comparison';
import { runHref } from '@/core/links';
import { SIDES } from '@/core/runs/sides';

export function ComparedRuns({ comparison }: { comparison: Comparison }): ReactNode {
  return (
    <dl className="grid gap-px overflow-clip rounded-lg border bg-line sm:grid-cols-2">
      {SIDES.map((side) => {
        const run = comparison[side];
        return (
          <div key={side} className="min-w-0 bg-surface px-4 py-2.5">
            <dt className="text-xs font-medium text-muted capitalize">{side}</dt>
            <dd className="truncate font-medium">
              <TextLink href={runHref(run.id)}>{run.name}</TextLink>
            </dd>
            <dd className="mt-0.5 flex flex-wrap gap-x-4 text-xs/5 text-muted">
              <RunModel run={run} />
              <SkillVersions run={run} />
              <Time value={run.created_at} />
            </dd>
          </div>
        );
      })}
    </dl>
  );
}
