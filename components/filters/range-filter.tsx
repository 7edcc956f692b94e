'use client';

import { type ReactNode, useState } from 'react';
import { Input } from '@/components/ui/input';
import { Select } from '@/components/ui/select';
import { RANGE_LABELS, type RangePreset } from '@/core/format/time-range';
import { PRESETS, type RangeParams } from './range-params';

const CUSTOM = 'custom';
const OPTIONS = [
  ...PRESETS.map((value) => ({ value, label: RANGE_LABELS[value] })),
  { value: CUSTOM, label: 'Choose dates' },
];

interface RangeFilterProps {
  value: RangeParams;
  /** The preset in force while the URL names none. */
  fallback: RangePreset;
  onChange: (change: Partial<RangeParams>) => void;
}

export function RangeFilter({ value, fallback, onChange }: RangeFilterProps): ReactNode {
  const [choosing, setChoosing] = useState(false);
  const custom = choosing || Boolean(value.from || value.to);

  function choose(choice: string): void {
    const range = PRESETS.find((preset) => preset === choice);
    setChoosing(!range);
    if (range) onChange({ range, from: null, to: null });
  }

  function dayInput(end: 'from' | 'to', label: string): ReactNode {
    return (
      <Input
        type="date"
        aria-label={label}
        max="9999-12-31"
        value={value[end]?.slice(0, 10) ?? ''}
        onChange={(event) => onChange({ range: null, [end]: event.target.value || null })}
      />
    );
  }

  return (
    <>
      <Select
        aria-label="Time range"
        options={OPTIONS}
        value={custom ? CUSTOM : (value.range ?? fallback)}
        onChange={(event) => choose(event.target.value)}
      />
      {custom && (
        <span className="flex items-center gap-1.5 text-muted">
          {dayInput('from', 'First day')} to {dayInput('to', 'Last day')}
        </span>
      )}
    </>
  );
}
