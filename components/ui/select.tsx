import clsx from 'clsx';
import { ChevronDown } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { CONTROL_CLASS } from './input';

export interface Option {
  value: string;
  label: string;
}

type SelectProps = ComponentProps<'select'> & {
  options: readonly (Option | string)[];
  /** Adds a first option whose value is empty, such as "All teams". */
  placeholder?: string;
};

/** The browser's own picker: it searches as you type, suits a phone and costs no script. */
export function Select({ options, placeholder, className, ...rest }: SelectProps): ReactNode {
  const choices = options.map((option) => (typeof option === 'string' ? { value: option, label: option } : option));
  return (
    <span className={clsx('relative inline-flex min-w-0', className)}>
      <select
        className={clsx(CONTROL_CLASS, 'field-sizing-content h-8 w-full appearance-none truncate pr-7 pl-2.5')}
        {...rest}
      >
        {placeholder && <option value="">{placeholder}</option>}
        {choices.map(({ value, label }) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </select>
      <ChevronDown className="pointer-events-none absolute top-2.25 right-2 size-3.5 text-muted" />
    </span>
  );
}
