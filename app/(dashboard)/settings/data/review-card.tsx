'use client';

import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { FormDialog } from '@/components/ui/form-dialog';
import { Field, Input } from '@/components/ui/input';
import { formatUsd } from '@/core/format/money';
import type { ReviewSchedule } from '@/core/review/review';
import { saveReviewSchedule } from './actions';

function TeamSchedule({ team, budget_usd, model, usage_only }: ReviewSchedule): ReactNode {
  const isOn = budget_usd !== null && !usage_only;
  const save = (form: FormData): ReturnType<typeof saveReviewSchedule> =>
    saveReviewSchedule({
      team,
      budget_usd: Number(form.get('budget_usd')) || 'off',
      model: String(form.get('model')).trim() || undefined,
    });
  const trigger = (
    <Button size="sm" disabled={usage_only && budget_usd === null} aria-label={`Change the daily review of ${team}`}>
      Change
    </Button>
  );
  return (
    <li className="flex flex-wrap items-center gap-x-3 gap-y-1 px-4 py-2.5">
      <p className="min-w-0 flex-1 basis-24 truncate">{team}</p>
      <span className={isOn ? 'font-medium wrap-anywhere' : 'text-muted'}>
        {isOn ? `Up to ${formatUsd(budget_usd)} a day, by ${model}` : usage_only ? 'Off: it keeps usage only' : 'Off'}
      </span>
      <FormDialog title={`Daily review of ${team}`} trigger={trigger} submit="Save" action={save}>
        <Field label="Budget for each day, in US dollars" hint="Leave it empty to turn the daily review off.">
          <Input name="budget_usd" type="number" min={0} step="any" defaultValue={budget_usd ?? ''} />
        </Field>
        <Field
          label="Model"
          hint="Its provider is sent the people’s messages and a little of the agent’s work, masked."
        >
          <Input name="model" placeholder="The default model" autoComplete="off" defaultValue={model ?? ''} />
        </Field>
      </FormDialog>
    </li>
  );
}

export function ReviewCard({ schedules }: { schedules: ReviewSchedule[] }): ReactNode {
  if (schedules.length === 0) return null;
  return (
    <Card
      title="Daily review"
      description="Once a day, a model reads a team’s new turns and marks those in which a person corrected the agent."
      flush
    >
      <ul className="divide-y">
        {schedules.map((schedule) => (
          <TeamSchedule key={schedule.team} {...schedule} />
        ))}
      </ul>
    </Card>
  );
}
