import type { ReactNode } from 'react';
import { readCap } from '@/components/run/estimate-and-cap';
import { Field, Input } from '@/components/ui/input';
import type { RunLimits } from '@/services/runs/queue-again';

export function TrialsField({ trials }: { trials: number | null }): ReactNode {
  return (
    <Field label="Trials of each prompt" hint="More trials tell a change from chance, and cost that much more.">
      <Input name="trials" type="number" min={1} max={1000} required defaultValue={trials ?? 1} />
    </Field>
  );
}

/** A field that is empty or absent keeps the benchmark's own setting. */
export function readLimits(form: FormData): RunLimits {
  return { trials: form.get('trials') ? Number(form.get('trials')) : undefined, max_cost_usd: readCap(form) };
}
