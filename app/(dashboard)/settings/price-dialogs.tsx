'use client';

import { type ReactNode, useState } from 'react';
import { Dialog } from '@/components/ui/dialog';
import { FormDialog } from '@/components/ui/form-dialog';
import { Field, Input } from '@/components/ui/input';
import { Review } from '@/components/ui/review';
import type { ActionResult } from '@/components/ui/use-action';
import { useClock } from '@/components/viewer/time';
import { describeRepricing, type Repricing } from '@/core/costs/repricing';
import { plural } from '@/core/format/number';
import type { PriceGap } from '@/core/prices/price-gap';
import type { PriceOverride } from '@/core/prices/price-override';
import { reprice, savePrice } from './actions';

export const RATES: { key: Exclude<keyof PriceOverride, 'multipliers'>; label: string; fallback?: string }[] = [
  { key: 'input', label: 'Input' },
  { key: 'output', label: 'Output' },
  { key: 'cache_read', label: 'Cache read', fallback: 'As input' },
  { key: 'cache_write', label: 'Cache write', fallback: 'As input' },
  { key: 'cache_write_1h', label: 'Cache write, 1 hour', fallback: 'As cache write' },
  { key: 'web_search', label: '1,000 web searches', fallback: 'As published' },
  { key: 'file_search', label: '1,000 file searches', fallback: 'As published' },
];

/** What was just done. With `model`, repricing that model is offered beside it. */
export interface PriceMessage {
  text: string;
  model?: string;
}

const MULTIPLIER = 'multiplier:';

async function save(form: FormData): Promise<ActionResult<PriceMessage>> {
  const model = String(form.get('model'));
  const price = Object.fromEntries(RATES.flatMap(({ key }) => (form.get(key) ? [[key, Number(form.get(key))]] : [])));
  const factors = [...form].flatMap(([name, value]) =>
    name.startsWith(MULTIPLIER) && value ? [[name.slice(MULTIPLIER.length), Number(value)]] : [],
  );
  const multipliers = factors.length > 0 ? Object.fromEntries(factors) : undefined;
  const result = await savePrice(model, { ...price, ...(multipliers && { multipliers }) });
  if (result.error !== undefined) return result;
  const { model: name, repriced } = result.value;
  const filled = repriced > 0 ? `, and priced ${plural(repriced, 'capture')} that had no cost` : '';
  return { value: { text: `Saved the price of ${name}${filled}. Captures that had a cost keep it.`, model: name } };
}

interface PriceDialogProps {
  trigger: ReactNode;
  model?: string;
  price?: PriceOverride;
  /** The tiers and regions among these each get a field. */
  gaps?: PriceGap[];
  onSaved: (message: PriceMessage) => void;
}

export function PriceDialog({ trigger, model, price, gaps = [], onSaved }: PriceDialogProps): ReactNode {
  const multiplied = new Set([...Object.keys(price?.multipliers ?? {}), ...gaps.flatMap(({ name }) => name ?? [])]);
  return (
    <FormDialog
      title={price ? 'Change a price' : 'Add a price'}
      description="Standard rates, in US dollars per million tokens. They apply to new and unpriced captures. Captures that have a cost keep it."
      trigger={trigger}
      submit="Save price"
      action={save}
      onDone={onSaved}
    >
      <Field label="Model">
        <Input
          name="model"
          required
          defaultValue={model}
          readOnly={price !== undefined}
          placeholder="As captures name it"
        />
      </Field>
      <div className="grid grid-cols-2 gap-3">
        {RATES.map(({ key, label, fallback }) => (
          <Field key={key} label={label}>
            <Input
              name={key}
              type="number"
              min={0}
              step="any"
              required={!fallback}
              autoFocus={model !== undefined && key === 'input'}
              placeholder={fallback}
              defaultValue={price?.[key]}
            />
          </Field>
        ))}
        {[...multiplied].map((name) => (
          <Field key={name} label={`Multiplier for "${name}"`}>
            <Input
              name={MULTIPLIER + name}
              type="number"
              min={0}
              step="any"
              placeholder="Such as 2"
              defaultValue={price?.multipliers?.[name]}
            />
          </Field>
        ))}
      </div>
    </FormDialog>
  );
}

function RepriceFields({ model, onDone }: { model: string; onDone: (repricing: Repricing) => void }): ReactNode {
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
      <RepriceFields model={model} onDone={finish} />
    </Dialog>
  );
}
