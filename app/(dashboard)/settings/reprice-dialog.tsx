'use client';

import { type ReactNode, useState } from 'react';
import { Dialog } from '@/components/ui/dialog';
import { Field, Input } from '@/components/ui/input';
import { Review } from '@/components/ui/review';
import { useClock } from '@/components/viewer/clock';
import { describeRepricing, type Repricing } from '@/core/costs/repricing';
import { reprice } from './actions';

function Choice({ model, onDone }: { model: string; onDone: (repricing: Repricing) => void }): ReactNode {
  const [from, setFrom] = useState('');
  const { zone } = useClock();
  return (
    <>
      <Field label="From" hint="If the provider changed its price, the day on which it did. Empty means all time.">
        <Input name="from" type="date" max="9999-12-31" value={from} onChange={({ target }) => setFrom(target.value)} />
      </Field>
      <Review
        key={from}
        act={(confirm) => reprice({ model, from, tz: zone, confirm })}
        describe={describeRepricing}
        destroys={({ repriced }) => repriced > 0}
        submit="Reprice"
        onDone={onDone}
      />
    </>
  );
}

interface RepriceDialogProps {
  model: string;
  trigger: ReactNode;
  onDone: (text: string) => void;
}

export function RepriceDialog({ model, trigger, onDone }: RepriceDialogProps): ReactNode {
  const [open, setOpen] = useState(false);
  function finish(repricing: Repricing): void {
    setOpen(false);
    onDone(describeRepricing(repricing).join(' '));
  }
  return (
    <Dialog
      title={`Reprice the captures of ${model}?`}
      description="This puts today’s price on past calls, in every team’s costs and budgets."
      trigger={trigger}
      open={open}
      onOpenChange={setOpen}
    >
      <Choice model={model} onDone={finish} />
    </Dialog>
  );
}
