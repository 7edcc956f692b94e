'use client';

import { WandSparkles } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { FormDialog } from '@/components/ui/form-dialog';
import { CONTROL_CLASS, Field, Input } from '@/components/ui/input';
import type { RunListing } from '@/core/benchmark/run';
import { suggestFix } from './actions';

/** Renders nothing for a run that no fix could be tested against. */
export function SuggestFixButton({ run }: { run: RunListing }): ReactNode {
  const { id, status, origin, purpose, skills, prompts_failed, max_cost_usd } = run;
  if (status !== 'complete' || origin !== 'executed' || purpose !== 'benchmark' || skills.length === 0) return null;
  const failing = prompts_failed > 0;
  const title = failing ? 'Suggest a fix' : 'Suggest a saving';
  const aim = failing
    ? 'A model reads the failing traces and edits the skill.'
    : 'Every prompt passes, so a model looks for an edit that gets the same results with fewer tokens.';
  const ask = (form: FormData): ReturnType<typeof suggestFix> =>
    suggestFix({
      run: id,
      skill: String(form.get('skill') ?? '') || undefined,
      max_cost_usd: Number(form.get('cap')) || undefined,
    });
  return (
    <FormDialog
      title={title}
      description={`${aim} The edit is tested on this benchmark, which takes a few runs' worth of calls. No file changes until you approve it.`}
      trigger={
        <Button variant={failing ? 'primary' : 'secondary'}>
          <WandSparkles />
          {title}
        </Button>
      }
      submit="Write and test an edit"
      action={ask}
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
      <Field label="Spending cap in US dollars (optional)">
        <Input name="cap" type="number" min={0.01} step="any" placeholder={max_cost_usd?.toString() ?? 'No cap'} />
      </Field>
    </FormDialog>
  );
}
