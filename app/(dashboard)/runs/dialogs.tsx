'use client';

import { Play, RefreshCw } from 'lucide-react';
import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { ModelName } from '@/components/capture/model-name';
import { EstimateAndCap, readCap } from '@/components/run/estimate-and-cap';
import { Button } from '@/components/ui/button';
import { Fact, Facts, Lines } from '@/components/ui/figures';
import { FormDialog } from '@/components/ui/form-dialog';
import { Field, Input, Select } from '@/components/ui/input';
import { useAccess } from '@/components/viewer/access';
import { formatCount, plural } from '@/core/format/number';
import { runHref } from '@/core/links';
import type { RunListing } from '@/core/runs/run';
import type { Sides } from '@/core/runs/sides';
import type { SkillVersion } from '@/core/skills/skill';
import type { BenchmarkListing } from '@/services/history/list-benchmarks';
import type { RunLimits } from '@/services/runs/queue-again';
import type { QueueRunInput } from '@/services/runs/queue-run';
import {
  confirmFlips,
  priceConfirmation,
  pricePairAgain,
  priceResume,
  priceRun,
  priceVersionRun,
  resumeRun,
  runPairAgain,
  runVersion,
  startRun,
} from './actions';

function TrialsField({ trials }: { trials: number | null }): ReactNode {
  return (
    <Field label="Trials of each prompt" hint="More trials tell a change from chance, and cost that much more.">
      <Input name="trials" type="number" min={1} max={1000} required defaultValue={trials ?? 1} />
    </Field>
  );
}

/** A field that is empty or absent keeps the benchmark's own setting. */
function readLimits(form: FormData): RunLimits {
  return { trials: form.get('trials') ? Number(form.get('trials')) : undefined, max_cost_usd: readCap(form) };
}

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

export function ResumeDialog({ id }: { id: string }): ReactNode {
  return (
    <FormDialog
      title="Resume this run"
      description="Scored trials are kept, and only the rest are run."
      submit="Resume"
      action={(form) => resumeRun(id, readLimits(form))}
      trigger={
        <Button className="self-center" icon={<Play />}>
          Resume
        </Button>
      }
    >
      <EstimateAndCap estimate={() => priceResume(id)} />
    </FormDialog>
  );
}

interface ConfirmDialogProps {
  ids: Sides<string>;
  flips: number;
  primary: boolean;
}

export function ConfirmDialog({ ids, flips, primary }: ConfirmDialogProps): ReactNode {
  return (
    <FormDialog
      title={`Confirm ${plural(flips, 'change')}`}
      description="Each newly failing or newly passing prompt gets fresh trials on both versions, until it proves broken, fixed or flaky."
      submit="Run fresh trials"
      action={(form) => confirmFlips(ids, readCap(form))}
      trigger={
        <Button variant={primary ? 'primary' : 'secondary'} icon={<RefreshCw />}>
          Confirm {plural(flips, 'change')}
        </Button>
      }
    >
      <EstimateAndCap estimate={() => priceConfirmation(ids)} />
    </FormDialog>
  );
}

export function MoreTrialsDialog({ ids, trials }: { ids: Sides<string>; trials: number }): ReactNode {
  const router = useRouter();
  return (
    <FormDialog
      title="Run both again with more trials"
      description="Two new runs repeat these with the prompts, model and skill versions that each had, and are then compared."
      submit="Start both runs"
      action={(form) => runPairAgain(ids, readLimits(form))}
      onDone={(id) => router.push(runHref(id))}
      trigger={<Button>Run more trials</Button>}
    >
      <TrialsField trials={trials} />
      <EstimateAndCap estimate={(form) => pricePairAgain(ids, readLimits(form))} />
    </FormDialog>
  );
}

interface RunVersionDialogProps {
  /** The run to repeat. */
  run: Pick<RunListing, 'id' | 'name'>;
  version: Pick<SkillVersion, 'id' | 'version'>;
}

export function RunVersionDialog({ run, version: { id, version } }: RunVersionDialogProps): ReactNode {
  return (
    <FormDialog
      title={`Run v${version}`}
      description={`It repeats ${run.name} with this version, and changes no file.`}
      submit="Start the run"
      action={(form) => runVersion(run.id, id, { max_cost_usd: readCap(form) })}
      trigger={
        <Button variant="primary" icon={<Play />}>
          Run v{version}
        </Button>
      }
    >
      <EstimateAndCap estimate={() => priceVersionRun(run.id)} />
    </FormDialog>
  );
}
