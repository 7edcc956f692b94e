import type { ReactNode } from 'react';
import { Field, Input } from '@/components/ui/input';
import type { RunLimits } from '@/services/runs/queue-again';

export function TrialsField({ trials }: { trials: number | null }): ReactNode {
  return (
    <Field label="Trials of each prompt" hint="More trials tell a change from chance, and cost that much more.">
      <Input name="trials" type="number" min={1} max={1000} required defaultValue={trials ?? 1} />
    </Field>
  );
}

export function CapField({ hint }: { hint: string }): ReactNode {
  return (
    <Field label="Spending cap in US dollars" hint={hint}>
      <Input name="max_cost_usd" type="number" min={0} step="any" />
    </Field>
  );
}

/** A field that is empty or absent keeps the benchmark's own setting. */
export function readLimits(form: FormData): RunLimits {
  const read = (name: keyof RunLimits): number | undefined => (form.get(name) ? Number(form.get(name)) : undefined);
  return { trials: read('trials'), max_cost_usd: read('max_cost_usd') };
}
