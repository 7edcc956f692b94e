'use client';

import type { ReactNode } from 'react';
import { Field, Input } from '@/components/ui/input';
import { Select } from '@/components/ui/select';
import type { Assertion } from '@/core/benchmarks/assertions/assertion';
import { plural } from '@/core/format/number';
import type { PromptChoices as ChoicesInput, PromptOffer } from '@/services/benchmarks/from-captures/add-to-benchmark';

export type Choices = Required<ChoicesInput>;

const NEW_PATH = 'benchmarks/from-traffic.yaml';

export function firstChoices({ likeliest }: PromptOffer): Choices {
  return { path: likeliest ?? NEW_PATH, left_out: [], reply_contains: '', mocks: true };
}

function describe({ type, ...settings }: Assertion): string {
  return `${type}: ${Object.values(settings)
    .map((value) => (typeof value === 'string' ? value : JSON.stringify(value)))
    .join(', ')}`;
}

function Check({
  checked,
  onChange,
  children,
}: {
  checked: boolean;
  onChange: (checked: boolean) => void;
  children: ReactNode;
}): ReactNode {
  return (
    <label className="flex items-start gap-2 py-0.5 wrap-anywhere">
      <input
        type="checkbox"
        className="mt-0.5 size-4 shrink-0 accent-accent"
        checked={checked}
        onChange={(event) => onChange(event.target.checked)}
      />
      {children}
    </label>
  );
}

interface PromptChoicesProps {
  offered: PromptOffer;
  choices: Choices;
  onChange: (change: Partial<Choices>) => void;
}

export function PromptChoices({
  offered: { paths, assertions, mocks },
  choices,
  onChange,
}: PromptChoicesProps): ReactNode {
  const { path, left_out, reply_contains } = choices;
  const isKnown = paths.includes(path);
  return (
    <>
      {paths.length > 0 && (
        <Field label="Benchmark">
          <Select
            options={paths}
            placeholder="A new file"
            value={isKnown ? path : ''}
            onChange={({ target }) => onChange({ path: target.value })}
          />
        </Field>
      )}
      {!isKnown && (
        <Field label="New file, inside the workspace">
          <Input
            required
            placeholder={NEW_PATH}
            value={path}
            onChange={({ target }) => onChange({ path: target.value })}
          />
        </Field>
      )}
      {assertions.length > 0 && (
        <fieldset className="min-w-0">
          <legend className="mb-1 text-xs font-medium">Suggested assertions</legend>
          {assertions.map((assertion, index) => (
            <Check
              key={index}
              checked={!left_out.includes(index)}
              onChange={(kept) =>
                onChange({ left_out: kept ? left_out.filter((each) => each !== index) : [...left_out, index] })
              }
            >
              <span className="line-clamp-2 font-mono text-xs/5">{describe(assertion)}</span>
            </Check>
          ))}
        </fieldset>
      )}
      <Field label="A right reply contains (optional)">
        <Input value={reply_contains} onChange={({ target }) => onChange({ reply_contains: target.value })} />
      </Field>
      {mocks > 0 && (
        <Check checked={choices.mocks} onChange={(checked) => onChange({ mocks: checked })}>
          <span>
            Replay its tool results, as {plural(mocks, 'mock')}
            <span className="block text-xs text-muted">
              Mocks answer only the calls that were recorded. Turn this off if a fix will make other calls and the
              benchmark reaches the real tools.
            </span>
          </span>
        </Check>
      )}
    </>
  );
}
