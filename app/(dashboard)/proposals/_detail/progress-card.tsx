import { Circle, CircleCheck, LoaderCircle } from 'lucide-react';
import type { ReactNode } from 'react';
import { WorkerNotice } from '@/app/(dashboard)/runs/worker-notice';
import { AutoRefresh } from '@/components/ui/auto-refresh';
import { Card } from '@/components/ui/card';
import { Progress } from '@/components/ui/progress';
import { formatCount, plural } from '@/core/format/number';
import { type Proposal, STAGES, type Stage } from '@/core/proposals/proposal';
import { describeSpend, STAGE_LABELS } from '@/core/proposals/wording';

function stagesOf({ origin, stage, parent_id }: Proposal): Stage[] {
  const usual: Stage[] =
    origin === 'model' && parent_id === null ? ['writing', 'screening', 'validating'] : ['validating'];
  return STAGES.filter((each) => each === stage || usual.includes(each));
}

function StageIcon({ ahead }: { ahead: number }): ReactNode {
  if (ahead === 0) return <LoaderCircle className="animate-spin text-accent" />;
  return ahead < 0 ? <CircleCheck className="text-good" /> : <Circle />;
}

export function ProgressCard({ proposal }: { proposal: Proposal }): ReactNode {
  const { stage, progress } = proposal;
  const stages = stagesOf(proposal);
  const current = stages.indexOf(stage ?? 'queued');
  return (
    <>
      <AutoRefresh />
      {stage === 'queued' && <WorkerNotice />}
      <Card title="Preparing" description={`Spent so far: ${describeSpend(proposal)}. You can leave this page.`}>
        <ol className="mb-3 flex flex-col gap-2">
          {stages.map((each, index) => (
            <li
              key={each}
              aria-current={index === current ? 'step' : undefined}
              className="flex items-center gap-2 text-muted aria-[current]:text-ink"
            >
              <StageIcon ahead={index - current} />
              {STAGE_LABELS[each]}
              {index === current && progress && (
                <span className="ml-auto text-muted tabular-nums">
                  {formatCount(progress.trials)} of {plural(progress.planned_trials, 'trial')}
                </span>
              )}
            </li>
          ))}
        </ol>
        <Progress label="Progress of this stage" value={progress ? progress.trials / progress.planned_trials : 0} />
      </Card>
    </>
  );
}
