'use client';

import { FlaskConical, Scale } from 'lucide-react';
import type { ReactNode } from 'react';
import { draftTests, measureGain, priceDraft, priceMeasurement, stopDraft } from '@/app/(dashboard)/skills/actions';
import { EstimateAndCap, readCap } from '@/components/run/estimate-and-cap';
import { ActionButton } from '@/components/ui/action-button';
import { Button } from '@/components/ui/button';
import { FormDialog } from '@/components/ui/form-dialog';
import { Field, Input, Select } from '@/components/ui/input';
import type { DraftRequest } from '@/core/drafts/draft';
import type { MeasureRequest } from '@/services/comparisons/skill-gains';

/** `agents` are the names to choose from. */
interface SetupProps {
  agents: readonly string[];
  agent?: string;
  model?: string;
}

function SetupFields({ agents, agent, model, fallback }: SetupProps & { fallback?: string }): ReactNode {
  return (
    <div className="grid gap-3 sm:grid-cols-2">
      <Field label="Agent">
        <Select name="agent" options={agents} defaultValue={agent} placeholder={fallback} />
      </Field>
      <Field label="Model">
        <Input name="model" defaultValue={model} placeholder={fallback ?? 'provider/name'} autoComplete="off" />
      </Field>
    </div>
  );
}

function readSetup(form: FormData): Pick<DraftRequest, 'agent' | 'model'> {
  const agent = (String(form.get('agent')) || undefined) as DraftRequest['agent'];
  return { agent, model: String(form.get('model')).trim() || undefined };
}

interface DraftDialogProps extends SetupProps {
  request: Omit<DraftRequest, 'agent' | 'model' | 'budget_usd'>;
  label: string;
  primary: boolean;
}

export function DraftDialog({ request, label, primary, ...setup }: DraftDialogProps): ReactNode {
  const requestOf = (form: FormData): DraftRequest => ({ ...request, ...readSetup(form), budget_usd: readCap(form) });
  return (
    <FormDialog
      title={`Draft tests for ${request.skill}`}
      description="A model writes tasks, and requests that should and should not load the skill. Each is run, and those worth keeping go into a new benchmark beside the skill. No existing file is changed."
      submit="Start the draft"
      action={(form) => draftTests(requestOf(form))}
      trigger={
        <Button variant={primary ? 'primary' : undefined} icon={<FlaskConical />}>
          {label}
        </Button>
      }
    >
      <SetupFields {...setup} />
      <EstimateAndCap estimate={(form) => priceDraft(requestOf(form))} />
    </FormDialog>
  );
}

export function StopDraftButton({ id }: { id: string }): ReactNode {
  return <ActionButton action={() => stopDraft(id)}>Stop the draft</ActionButton>;
}

interface MeasureDialogProps extends Pick<SetupProps, 'agents'> {
  team: string;
  benchmarks: string[];
  isFirst: boolean;
}

export function MeasureDialog({ team, benchmarks, agents, isFirst }: MeasureDialogProps): ReactNode {
  const requestOf = (form: FormData): MeasureRequest => ({
    ...readSetup(form),
    team,
    benchmark: String(form.get('benchmark')),
    trials: Number(form.get('trials')) || undefined,
    max_cost_usd: readCap(form),
  });
  return (
    <FormDialog
      title="Measure what the skill adds"
      description="The benchmark runs twice on one agent: with the skill, and without it."
      submit="Start both runs"
      action={(form) => measureGain(requestOf(form))}
      trigger={
        <Button variant={isFirst ? 'primary' : undefined} icon={<Scale />}>
          {isFirst ? 'Measure it' : 'Measure again'}
        </Button>
      }
    >
      <Field label="Benchmark">
        <Select name="benchmark" options={benchmarks} />
      </Field>
      <SetupFields agents={agents} fallback="The benchmark’s" />
      <Field label="Trials of each prompt">
        <Input name="trials" type="number" min={1} max={1000} placeholder="The benchmark’s" />
      </Field>
      <EstimateAndCap estimate={(form) => priceMeasurement(requestOf(form))} />
    </FormDialog>
  );
}
