'use client';

import type { ReactNode } from 'react';
import { FormDialog } from '@/components/ui/form-dialog';
import { Field, Input } from '@/components/ui/input';
import type { ActionResult } from '@/components/ui/use-action';
import { plural } from '@/core/format/number';
import type { PriceGap } from '@/core/pricing/price-gap';
import type { PriceOverride } from '@/core/pricing/price-override';
import { savePrice } from './actions';

export const RATES: { key: Exclude<keyof PriceOverride, 'multipliers'>; label: string; fallback?: string }[] = [
  { key: 'input', label: 'Input' },
  { key: 'output', label: 'Output' },
  { key: 'cache_read', label: 'Cache read', fallback: 'As input' },
  { key: 'cache_write', label: 'Cache write', fallback: 'As input' },
  { key: 'cache_write_1h', label: 'Cache write, 1 hour', fallback: 'As cache write' },
  { key: 'web_search', label: '1,000 web searches', fallback: 'As published' },
  { key: 'file_search', label: '1,000 file searches', fallback: 'As published' },
];

const MULTIPLIER = 'multiplier:';

async function save(form: FormData): Promise<ActionResult<string>> {
  const model = String(form.get('model'));
  const price = Object.fromEntries(RATES.flatMap(({ key }) => (form.get(key) ? [[key, Number(form.get(key))]] : [])));
  const factors = [...form].flatMap(([name, value]) =>
    name.startsWith(MULTIPLIER) && value ? [[name.slice(MULTIPLIER.length), Number(value)]] : [],
  );
  const multipliers = factors.length > 0 ? Object.fromEntries(factors) : undefined;
  const result = await savePrice(model, { ...price, ...(multipliers && { multipliers }) }, form.has('past'));
  if (result.error !== undefined) return result;
  return { value: `Saved the price of ${model}, and repriced ${plural(result.value.repriced, 'capture')}.` };
}

interface PriceDialogProps {
  trigger: ReactNode;
  model?: string;
  price?: PriceOverride;
  /** The tiers and regions among these each get a field. */
  gaps?: PriceGap[];
  onSaved: (message: string) => void;
}

export function PriceDialog({ trigger, model, price, gaps = [], onSaved }: PriceDialogProps): ReactNode {
  const multiplied = new Set([...Object.keys(price?.multipliers ?? {}), ...gaps.flatMap(({ name }) => name ?? [])]);
  return (
    <FormDialog
      title={price ? 'Change a price' : 'Add a price'}
      description="Standard rates, in US dollars per million tokens. Unpriced captures of this model are priced at once."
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
      <label className="flex items-start gap-2">
        <input
          type="checkbox"
          name="past"
          defaultChecked={price !== undefined}
          className="mt-0.75 size-3.5 shrink-0 accent-accent"
        />
        <span>
          Also reprice captures that already have a cost
          <span className="block text-xs text-muted">
            Right for mending a mistake; leave it off if the provider changed its price.
          </span>
        </span>
      </label>
    </FormDialog>
  );
}
