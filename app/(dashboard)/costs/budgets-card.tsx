import { Pencil } from 'lucide-react';
import { cache, type ReactNode } from 'react';
import { ActionButton } from '@/components/ui/action-button';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { FormDialog } from '@/components/ui/form-dialog';
import { Field, Input, Select } from '@/components/ui/input';
import { Progress } from '@/components/ui/progress';
import type { Actor } from '@/core/access/actor';
import { type Budget, type BudgetStatus, DEFAULT_THRESHOLDS } from '@/core/costs/budget';
import { formatSpentOf, usdColumn } from '@/core/format/money';
import { formatShare, plural } from '@/core/format/number';
import { may } from '@/services/authorize';
import { listBudgets } from '@/services/budgets/budgets';
import { listTeams } from '@/services/teams/list-teams';
import { deleteBudget, saveBudget } from './actions';
import { FigureLink } from './cost-figures';
import { capturesBehindHref } from './params';

/** Edits `budget`, or without one sets a new budget for one of `teams`. */
function BudgetDialog({ teams, tz, budget }: { teams: string[]; tz: string; budget?: Budget }): ReactNode {
  const trigger = budget ? (
    <Button variant="ghost" size="icon" aria-label={`Edit the budget of ${budget.team}`}>
      <Pencil className="size-3.5" />
    </Button>
  ) : (
    <Button size="sm">Set a budget</Button>
  );
  const description = 'A budget raises alerts, and can stop the team once it is spent.';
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
      <div className="flex flex-col gap-1">
        <label className="flex items-center gap-2">
          <input type="checkbox" name="stop" defaultChecked={budget?.stop} className="size-3.5 accent-accent" />
          Stop the team when the budget is spent
        </label>
        <p className="pl-5.5 text-xs text-muted">
          The gateway refuses its model calls and its queued work is paused, until the month ends or the budget is
          raised.
        </p>
      </div>
      {budget && (
        <ActionButton size="sm" className="self-start" action={deleteBudget.bind(null, budget.team)}>
          Remove this budget
        </ActionButton>
      )}
    </FormDialog>
  );
}

/** Once a request, however many parts of a page show them. */
export const loadBudgets: typeof listBudgets = cache(listBudgets);

function BudgetLine({ budget, editable }: { budget: BudgetStatus; editable: boolean }): ReactNode {
  const { team, tz, from, monthly_usd, spent_usd, forecast_usd, unpriced, reached, stop, stopped } = budget;
  const share = spent_usd / monthly_usd;
  return (
    <li className="flex flex-col gap-1.5 tabular-nums">
      <div className="flex items-center gap-2">
        <span className="truncate font-medium">{team}</span>
        <Badge tone={share >= 1 ? 'bad' : reached ? 'warn' : 'neutral'} icon={share >= 1 || reached !== null}>
          {stopped ? 'Stopped' : formatShare(share)}
        </Badge>
        <span className="ml-auto whitespace-nowrap">
          <FigureLink href={capturesBehindHref({ team, from, tz })}>{formatSpentOf(spent_usd, monthly_usd)}</FigureLink>
        </span>
        {editable && <BudgetDialog teams={[team]} tz={tz} budget={budget} />}
      </div>
      <Progress label={`Budget of ${team} spent`} value={share} />
      <p className="text-xs text-muted">
        {stopped ? (
          'Model calls are refused, and queued work is paused'
        ) : (
          <>
            {stop && 'Stops when spent. '}Forecast {usdColumn([monthly_usd])(forecast_usd)}
            {forecast_usd > monthly_usd && <span className="text-warn">, over the budget</span>}
          </>
        )}
        {unpriced > 0 && (
          <>
            . <span className={stop ? 'text-warn' : undefined}>Leaves out {plural(unpriced, 'unpriced capture')}</span>
          </>
        )}
      </p>
    </li>
  );
}

export async function BudgetsCard({ actor, zone }: { actor: Actor; zone: string }): Promise<ReactNode> {
  const [{ items }, teams] = await Promise.all([loadBudgets(actor), listTeams(actor)]);
  const editable = (team: string): boolean => may(actor, 'administer', team);
  const open = teams
    .map(({ name }) => name)
    .filter((name) => editable(name) && !items.some(({ team }) => team === name));
  if (items.length + open.length === 0) return null;
  return (
    <Card title="Budgets this month" actions={open.length > 0 && <BudgetDialog teams={open} tz={zone} />}>
      {items.length === 0 && <p className="text-muted">Give a team a budget, and be alerted as its spend nears it.</p>}
      <ul id="budgets" className="flex scroll-mt-28 flex-col gap-4">
        {items.map((budget) => (
          <BudgetLine key={budget.team} budget={budget} editable={editable(budget.team)} />
        ))}
      </ul>
    </Card>
  );
}
