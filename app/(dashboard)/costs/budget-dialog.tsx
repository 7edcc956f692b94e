import { Pencil } from 'lucide-react';
import type { ReactNode } from 'react';
import { ActionButton } from '@/components/ui/action-button';
import { Button } from '@/components/ui/button';
import { FormDialog } from '@/components/ui/form-dialog';
import { Field, Input } from '@/components/ui/input';
import { Select } from '@/components/ui/select';
import { type Budget, DEFAULT_THRESHOLDS } from '@/core/costs/budget';
import { deleteBudget, saveBudget } from './actions';

/** Edits `budget`, or without one sets a new budget for one of `teams`. */
export function BudgetDialog({ teams, tz, budget }: { teams: string[]; tz: string; budget?: Budget }): ReactNode {
  const trigger = budget ? (
    <Button variant="ghost" size="icon" aria-label={`Edit the budget of ${budget.team}`}>
      <Pencil className="size-3.5" />
    </Button>
  ) : (
    <Button size="sm">Set a budget</Button>
  );
  const description = 'A budget raises alerts. It never stops a call.';
  return (
    <FormDialog title="Monthly budget" description={description} trigger={trigger} submit="Save" action={saveBudget}>
      <Field label="Team">
        <Select name="team" options={teams} />
      </Field>
      <Field label="US dollars a month">
        <Input name="monthly_usd" type="number" min={0.01} step="any" required defaultValue={budget?.monthly_usd} />
      </Field>
      <Field label="Alert at, in percent" hint="Each raises one alert a month.">
        <Input name="thresholds" required defaultValue={(budget?.thresholds ?? DEFAULT_THRESHOLDS).join(', ')} />
      </Field>
      <Field label="Time zone" hint="The month begins at midnight here, for everyone who views it.">
        <Input name="tz" required defaultValue={tz} />
      </Field>
      {budget && (
        <ActionButton size="sm" className="self-start" action={deleteBudget.bind(null, budget.team)}>
          Remove this budget
        </ActionButton>
      )}
    </FormDialog>
  );
}
