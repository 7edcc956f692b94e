'use client';

import { Repeat } from 'lucide-react';
import type { ReactNode } from 'react';
import { EstimateAndCap, readCap } from '@/components/run/estimate-and-cap';
import { Button } from '@/components/ui/button';
import { FormDialog } from '@/components/ui/form-dialog';
import { Field, Input } from '@/components/ui/input';
import { formatCount } from '@/core/format/number';
import { LOOP_DEFAULTS } from '@/core/loops/loop';
import { TOKENS_PER_DOLLAR } from '@/core/runs/spend';
import { priceLoop, priceResume, resume, startLoop } from './actions';

export function StartLoopButton({ path, team }: { path: string; team: string }): ReactNode {
  function requestOf(form: FormData): Parameters<typeof startLoop>[0] {
    const limits = Object.keys(LOOP_DEFAULTS).flatMap((name) =>
      form.get(name) ? [[name, Number(form.get(name))]] : [],
    );
    return { benchmark: path, team, ...Object.fromEntries(limits) };
  }
  const field = (name: keyof typeof LOOP_DEFAULTS, label: string, min: number, max?: number): ReactNode => (
    <Field label={label}>
      <Input
        required
        name={name}
        type="number"
        min={min}
        max={max}
        step={min === 1 ? 1 : 'any'}
        defaultValue={LOOP_DEFAULTS[name]}
      />
    </Field>
  );
  return (
    <FormDialog
      title="Improve the skill in a loop"
      description="It runs the benchmark, has a model edit the skill, keeps the edit if it tests better, and repeats. It ends in one proposal, and no file changes until you approve that."
      submit="Start the loop"
      action={(form) => startLoop(requestOf(form))}
      trigger={<Button icon={<Repeat />}>Improve in a loop</Button>}
    >
      <div className="grid grid-cols-3 items-end gap-3">
        {field('target', 'Target score', 0, 100)}
        {field('max_rounds', 'Most rounds', 1, 100)}
        {field('candidates', 'Edits to try in each round', 1, 8)}
      </div>
      <EstimateAndCap label="Budget in US dollars" estimate={(form) => priceLoop(requestOf(form))} />
      <p className="text-xs text-muted">
        For a model with no price, a dollar stands for {formatCount(TOKENS_PER_DOLLAR)} tokens.
      </p>
    </FormDialog>
  );
}

export function ResumeLoopButton({ id }: { id: string }): ReactNode {
  return (
    <FormDialog
      title="Resume the loop"
      description="It goes on from where it stopped, with the edits that it has already."
      submit="Resume the loop"
      action={(form) => resume(id, readCap(form))}
      trigger={<Button variant="primary">Resume</Button>}
    >
      <EstimateAndCap label="Budget in US dollars" estimate={() => priceResume(id)} />
    </FormDialog>
  );
}
