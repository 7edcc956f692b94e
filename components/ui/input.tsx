import clsx from 'clsx';
import { ChevronDown } from 'lucide-react';
import type { ComponentProps, ReactNode, SubmitEvent } from 'react';

export const CONTROL_CLASS =
  'min-w-0 rounded-md border border-line-strong bg-surface text-ink shadow-xs placeholder:text-muted focus-visible:-outline-offset-1 disabled:opacity-50';

export function Input({ className, ...rest }: ComponentProps<'input'>): ReactNode {
  return <input className={clsx(CONTROL_CLASS, 'h-8 px-2.5', className)} {...rest} />;
}

export function Textarea({ className, ...rest }: ComponentProps<'textarea'>): ReactNode {
  return <textarea className={clsx(CONTROL_CLASS, 'px-2.5 py-1.5', className)} {...rest} />;
}

/** A label, with the one control that it names inside it. */
export function Field({ label, hint, children }: { label: string; hint?: ReactNode; children: ReactNode }): ReactNode {
  return (
    <div className="flex min-w-0 flex-col gap-1">
      {/* biome-ignore lint/a11y/noLabelWithoutControl: the control is the child */}
      <label className="flex flex-col gap-1">
        <span className="text-xs font-medium">{label}</span>
        {children}
      </label>
      {hint && <p className="text-xs text-muted">{hint}</p>}
    </div>
  );
}

/** An `onSubmit` that takes the fields. A form's `action` will not do: React empties the fields even after a refusal. */
export function onFields(handle: (form: FormData) => void): (event: SubmitEvent<HTMLFormElement>) => void {
  return (event) => {
    event.preventDefault();
    handle(new FormData(event.currentTarget));
  };
}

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
