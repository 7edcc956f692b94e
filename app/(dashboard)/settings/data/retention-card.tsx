'use client';

import { type ReactNode, useState } from 'react';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Dialog, DialogActions } from '@/components/ui/dialog';
import { Field, Input, onFields } from '@/components/ui/input';
import { Review } from '@/components/ui/review';
import type { Retention, RetentionRequest } from '@/core/erasure/retention';
import { describePeriod, describeRetention, MOST_RETENTION_DAYS } from '@/core/erasure/wording';
import { saveRetention } from './actions';

function PeriodForm({ team, days, onSaved }: Retention & { onSaved: () => void }): ReactNode {
  const [wanted, setWanted] = useState<RetentionRequest['days']>();

  if (wanted) {
    return (
      <Review
        act={(confirm) => saveRetention({ team, days: wanted, confirm })}
        describe={describeRetention}
        destroys={({ expiring }) => expiring > 0}
        submit="Confirm"
        onDone={onSaved}
      />
    );
  }
  return (
    <form onSubmit={onFields((form) => setWanted(Number(form.get('days')) || 'off'))} className="flex flex-col gap-3">
      <Field label="Days to keep content" hint="Leave it empty to keep content for ever.">
        <Input name="days" type="number" min={1} max={MOST_RETENTION_DAYS} defaultValue={days ?? ''} />
      </Field>
      <DialogActions>
        <Button type="submit" variant="primary">
          Review
        </Button>
      </DialogActions>
    </form>
  );
}

function TeamPeriod({ team, days }: Retention): ReactNode {
  const [open, setOpen] = useState(false);
  const trigger = (
    <Button size="sm" aria-label={`Change the retention of ${team}`}>
      Change
    </Button>
  );
  return (
    <li className="flex items-center gap-3 px-4 py-2.5">
      <p className="min-w-0 flex-1 truncate">{team}</p>
      <span className={days === null ? 'text-muted' : 'font-medium'}>Kept {describePeriod(days)}</span>
      <Dialog title={`Retention of ${team}`} trigger={trigger} open={open} onOpenChange={setOpen}>
        <PeriodForm team={team} days={days} onSaved={() => setOpen(false)} />
      </Dialog>
    </li>
  );
}

export function RetentionCard({ periods }: { periods: Retention[] }): ReactNode {
  return (
    <Card
      title="Retention"
      description="How long prompts, replies and tool results are kept. Tokens, cost, scores and verdicts stay."
      flush
    >
      {periods.length === 0 && <p className="px-4 py-3 text-muted">A team appears with its first capture or key.</p>}
      <ul className="divide-y">
        {periods.map((period) => (
          <TeamPeriod key={period.team} {...period} />
        ))}
      </ul>
    </Card>
  );
}
