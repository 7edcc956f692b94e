'use client';

import clsx from 'clsx';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { Field, Input } from '@/components/ui/input';
import { type ActionResult, type Answer, callAction } from '@/components/ui/use-action';
import { formatUsd } from '@/core/format/money';
import { plural } from '@/core/format/number';
import { type CostPart, capNeeded, describeCost, type Estimate } from '@/core/runs/estimate';

const CAP = 'max_cost_usd';
const TYPING_PAUSE_MS = 250;

/** The cap that `EstimateAndCap` put in a form; undefined if it is empty. */
export function readCap(form: FormData): number | undefined {
  return form.get(CAP) ? Number(form.get(CAP)) : undefined;
}

function Part({ label, count, unit, tokens, usd, note }: CostPart): ReactNode {
  const unpriced = tokens === null ? 'unknown' : plural(tokens, 'token');
  return (
    <li className="flex justify-between gap-3">
      <span className="min-w-0 wrap-anywhere">
        {label}: {plural(count, unit)}. {note}
      </span>
      <span className="shrink-0 tabular-nums">{usd === null ? unpriced : formatUsd(usd)}</span>
    </li>
  );
}

function capHint({ parts, spent_usd }: Estimate, cap: string): ReactNode {
  if (cap === '') return 'Without a cap, nothing limits what it spends.';
  const spent = spent_usd > 0 ? ` The ${formatUsd(spent_usd)} already spent counts too.` : '';
  if (Number(cap) > spent_usd && Number(cap) - spent_usd >= capNeeded(parts))
    return `It is for all of the above together, and the work stops there.${spent}`;
  return <span className="text-warn">This is less than the estimate needs, so it would stop early.{spent}</span>;
}

interface EstimateAndCapProps {
  /** Asked when the form appears, and again when another of its fields changes. */
  estimate(form: FormData): Promise<ActionResult<Estimate>>;
  label?: string;
}

/** For every form that spends: what it will cost, and the field for its cap, which `readCap` reads. */
export function EstimateAndCap({ estimate, label = 'Spending cap in US dollars' }: EstimateAndCapProps): ReactNode {
  const field = useRef<HTMLInputElement>(null);
  const ask = useRef(estimate);
  ask.current = estimate;
  const [answer, setAnswer] = useState<Answer<Estimate>>();
  const [stale, setStale] = useState(true);
  const [typed, setTyped] = useState<string>();

  useEffect(() => {
    const form = field.current?.form;
    if (!form) return;
    let latest = 0;
    let asked: string | undefined;
    let timer: ReturnType<typeof setTimeout>;
    async function update(): Promise<void> {
      const data = new FormData(form ?? undefined);
      data.delete(CAP);
      if (JSON.stringify([...data]) === asked) return;
      asked = JSON.stringify([...data]);
      const turn = ++latest;
      setStale(true);
      const result = await callAction(() => ask.current(data));
      if (turn !== latest) return;
      // The next click in the form then asks again.
      if (result.error !== undefined) asked = undefined;
      setAnswer(result);
      setStale(false);
    }
    function updateSoon(): void {
      clearTimeout(timer);
      timer = setTimeout(update, TYPING_PAUSE_MS);
    }
    // A click may fill a field, as a preset does, without an input event.
    const events = ['input', 'click'];
    for (const event of events) form.addEventListener(event, updateSoon);
    void update();
    return () => {
      latest++;
      clearTimeout(timer);
      for (const event of events) form.removeEventListener(event, updateSoon);
    };
  }, []);

  const value = answer?.error === undefined ? answer?.value : undefined;
  const cap = typed ?? value?.cap_usd?.toString() ?? '';
  const total = value ? describeCost(value.parts) : answer ? 'unknown' : 'working it out…';
  return (
    <>
      <section
        aria-label="Estimate"
        aria-live="polite"
        aria-busy={stale}
        className={clsx('flex flex-col gap-1.5 rounded-lg border px-3 py-2.5', stale && 'border-dashed')}
      >
        <p className="font-medium">Estimated cost: {total}</p>
        <ul className="flex flex-col gap-1 text-xs text-muted empty:hidden">
          {value?.parts.map((part, index) => (
            <Part key={index} {...part} />
          ))}
          {value?.notes.map((note) => (
            <li key={note}>{note}</li>
          ))}
          {answer?.error && (
            <li>
              {answer.error}{' '}
              <button type="button" className="link underline">
                Estimate again
              </button>
            </li>
          )}
        </ul>
      </section>
      <Field label={label} hint={value && capHint(value, cap)}>
        <Input
          ref={field}
          name={CAP}
          type="number"
          min={0}
          step="any"
          placeholder={value?.cap_usd === null ? 'No cap' : undefined}
          required={value !== undefined && value.cap_usd !== null}
          value={cap}
          onChange={(event) => setTyped(event.target.value)}
        />
      </Field>
    </>
  );
}
