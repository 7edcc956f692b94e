'use client';

import { WandSparkles } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { readCap } from '@/components/run/estimate-and-cap';
import { Button } from '@/components/ui/button';
import { CONTROL_CLASS, Field, Input } from '@/components/ui/input';
import type { RunListing } from '@/core/runs/run';
import type { AnyFixRequest } from '@/services/proposals/from-captures/fix-source';
import { priceFix, suggestFix } from './actions';
import { SpendDialog } from './spend-dialog';

const ON_BENCHMARK = 'A model reads the failing traces and edits the skill. The edit is tested on the benchmark.';
const ON_CAPTURES =
  'A model reads the sessions in which this happened, and edits the skill. To test the edit, each conversation is sent up to the mistake, with the old text and the new, and the next step is judged. No step is carried out.';

interface FixDialogProps {
  source: Pick<AnyFixRequest, 'run' | 'group' | 'capture'>;
  /** The button's label. */
  label?: string;
  title?: string;
  aim?: string;
  button?: Pick<ComponentProps<typeof Button>, 'size' | 'variant'>;
  /** By default, the fields for a test on real sessions. */
  children?: ReactNode;
}

export function SuggestFixDialog({
  source,
  label = 'Suggest a fix',
  title = label,
  aim = ON_CAPTURES,
  button = { size: 'sm' },
  children = (
    <>
      <Field label="Model (optional)" hint="As a benchmark names it, such as openai/gpt-5.4-mini.">
        <Input name="model" placeholder="The one in the captures" />
      </Field>
      <label className="flex items-center gap-2">
        <input type="checkbox" name="skip_benchmark" className="size-3.5 accent-accent" />
        Leave out the skill's own benchmark
      </label>
    </>
  ),
}: FixDialogProps): ReactNode {
  function requestOf(form: FormData): AnyFixRequest {
    const typed = (name: string): string | undefined => String(form.get(name) ?? '').trim() || undefined;
    const benchmark = !form.has('skip_benchmark');
    return { ...source, skill: typed('skill'), model: typed('model'), benchmark, max_cost_usd: readCap(form) };
  }
  return (
    <SpendDialog
      title={title}
      description={`${aim} No file changes until you approve it.`}
      trigger={
        <Button {...button} icon={<WandSparkles />}>
          {label}
        </Button>
      }
      submit="Write and test an edit"
      estimate={(form) => priceFix(requestOf(form))}
      action={(form) => suggestFix(requestOf(form))}
    >
      {children}
    </SpendDialog>
  );
}

export function CaptureFixButton({ id, isTrial }: { id: string; isTrial: boolean }): ReactNode {
  const aim = 'A model reads this failure and others like it, and edits the skill. The edit is then tested.';
  return <SuggestFixDialog source={{ capture: id }} aim={isTrial ? aim : undefined} />;
}

/** Renders nothing for a run that is under way or that serves another, or for an imported one in which nothing fails. */
export function SuggestFixButton({ run }: { run: RunListing }): ReactNode {
  const { id, status, origin, purpose, skills, prompts_failed } = run;
  const failing = prompts_failed > 0;
  if (purpose !== 'benchmark') return null;
  if (origin !== 'executed')
    return failing && <SuggestFixDialog source={{ run: id }} button={{ variant: 'primary' }} />;
  if (status !== 'complete' || skills.length === 0) return null;
  const saving =
    'Every prompt passes, so a model looks for an edit that gets the same results with fewer tokens, and that is tested on the benchmark.';
  return (
    <SuggestFixDialog
      source={{ run: id }}
      label={failing ? 'Suggest a fix' : 'Suggest a saving'}
      aim={failing ? ON_BENCHMARK : saving}
      button={{ variant: failing ? 'primary' : 'secondary' }}
    >
      {skills.length > 1 && (
        <Field label="Skill">
          <select name="skill" className={`${CONTROL_CLASS} h-8 px-2`}>
            <option value="">{failing ? 'The one that the failures point to' : 'The one that is used most'}</option>
            {skills.map(({ name }) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        </Field>
      )}
    </SuggestFixDialog>
  );
}
