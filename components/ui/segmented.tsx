'use client';

import clsx from 'clsx';
import type { ReactNode } from 'react';

interface SegmentedProps<Value extends string> {
  label: string;
  /** An option with an icon shows the icon alone. */
  options: readonly { value: Value; label: string; icon?: ReactNode; count?: string }[];
  value: Value | undefined;
  onChange: (value: Value) => void;
}

/** One choice out of a few, all in view. */
export function Segmented<Value extends string>({ label, options, value, onChange }: SegmentedProps<Value>): ReactNode {
  return (
    <fieldset aria-label={label} className="inline-flex w-fit min-w-0 flex-wrap rounded-md bg-hover p-0.5">
      {options.map((option) => (
        <button
          key={option.value}
          type="button"
          aria-pressed={option.value === value}
          aria-label={option.icon ? option.label : undefined}
          title={option.icon ? option.label : undefined}
          onClick={() => onChange(option.value)}
          className={clsx(
            'h-7 rounded-[5px] px-2.5 font-medium whitespace-nowrap [&_svg]:size-3.5',
            option.value === value ? 'bg-surface shadow-xs ring-1 ring-line-strong' : 'text-muted hover:text-ink',
          )}
        >
          {option.icon ?? option.label}
          {option.count !== undefined && (
            <span className="inline-block min-w-9 pl-1 text-right text-xs font-normal text-muted tabular-nums">
              {' '}
              {option.count}
            </span>
          )}
        </button>
      ))}
    </fieldset>
  );
}
