'use client';

import { Repeat } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { FormDialog } from '@/components/ui/form-dialog';
import { Field, Input } from '@/components/ui/input';
import { TOKENS_PER_DOLLAR } from '@/core/benchmark/spend';
import { formatCount } from '@/core/format/number';
import { LOOP_DEFAULTS } from '@/core/improvement/loop';
import { startLoop } from './actions';

export function StartLoopButton({ path, team }: { path: string; team: string }): ReactNode {
  function start(form: FormData): ReturnType<typeof startLoop> {
    const limits = Object.keys(LOOP_DEFAULTS).map((name) => [name, Number(form.get(name))]);
    return startLoop({ benchmark: path, team, ...Object.fromEntries(limits) });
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
      description="It runs the benchmark, has a model edit the skill, keeps the edit if it tests better, and goes round again. It ends in one proposal, and no file changes until you approve that."
      submit="Start the loop"
      action={start}
      trigger={
        <Button>
          <Repeat />
          Improve in a loop
        </Button>
      }
    >
      <div className="grid grid-cols-2 gap-3">
        {field('target', 'Target score', 0, 100)}
        {field('max_cost_usd', 'Budget in US dollars', 0.001)}
        {field('max_rounds', 'Most rounds', 1, 100)}
        {field('candidates', 'Edits tried a round', 1, 8)}
      </div>
      <p className="text-xs text-muted">
        The budget covers every call. For a model with no price, a dollar stands for {formatCount(TOKENS_PER_DOLLAR)}{' '}
        tokens.
      </p>
    </FormDialog>
  );
}
