'use client';

import { Play } from 'lucide-react';
import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { priceRun, startRun } from '@/app/(dashboard)/runs/actions';
import { readLimits, TrialsField } from '@/app/(dashboard)/runs/limit-fields';
import { ModelName } from '@/components/capture/model-name';
import { EstimateAndCap } from '@/components/run/estimate-and-cap';
import { Lines } from '@/components/text/lines';
import { Button } from '@/components/ui/button';
import { Fact, Facts } from '@/components/ui/facts';
import { FormDialog } from '@/components/ui/form-dialog';
import { Field } from '@/components/ui/input';
import { Select } from '@/components/ui/select';
import { useAccess } from '@/components/viewer/access';
import { formatCount } from '@/core/format/number';
import { runHref } from '@/core/links';
import type { BenchmarkListing } from '@/services/history/list-benchmarks';
import type { QueueRunInput } from '@/services/runs/queue-run';

/** Renders nothing unless the benchmark has a sound file in this workspace. */
export function RunDialog({ benchmark, small = false }: { benchmark: BenchmarkListing; small?: boolean }): ReactNode {
  const router = useRouter();
  const { changeable } = useAccess();
  const { name, path, team, file } = benchmark;
  if (path === null || file === null || file.problem !== null) return null;
  const teams = [...new Set([team, ...(file.owner === null ? changeable : [])])];
  const read = (form: FormData): QueueRunInput => ({
    benchmark: path,
    team: String(form.get('team') ?? team),
    ...readLimits(form),
  });
  return (
    <FormDialog
      title={`Run ${name}`}
      description="It runs with the file and its skills as they are on disk now."
      submit="Start the run"
      action={(form) => startRun(read(form))}
      onDone={(id) => router.push(runHref(id))}
      trigger={
        <Button
          variant={small ? 'secondary' : 'primary'}
          size={small ? 'sm' : 'md'}
          aria-label={`Run ${name}`}
          icon={<Play />}
        >
          Run
        </Button>
      }
    >
      <Facts>
        <Fact label={file.models && file.models.length > 1 ? 'Models' : 'Model'}>
          {file.models?.map((model) => (
            <div key={model}>
              <ModelName model={model} />
            </div>
          ))}
        </Fact>
        <Fact label={file.agents && file.agents.length > 1 ? 'Agents' : 'Agent'}>
          <Lines of={file.agents?.length ? file.agents : ['builtin']} />
        </Fact>
        <Fact label="Prompts">{formatCount(file.prompts)}</Fact>
      </Facts>
      {teams.length > 1 && (
        <Field label="Team" hint="The run joins this team’s history, and counts towards its costs.">
          <Select name="team" options={teams} />
        </Field>
      )}
      <TrialsField trials={file.trials} />
      <EstimateAndCap estimate={(form) => priceRun(read(form))} />
    </FormDialog>
  );
}
