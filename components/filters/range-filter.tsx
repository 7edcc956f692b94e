'use client';

import { type ReactNode, useEffect, useState } from 'react';
import { Input, Select } from '@/components/ui/input';
import { browserZone, useClock } from '@/components/viewer/time';
import { formatPeriod } from '@/core/time/period';
import { formatDateTime } from '@/core/time/time';
import { RANGE_LABELS, type RangePreset } from '@/core/time/time-range';
import { dependsOnZone, PRESETS, type RangeParams } from './range-params';
import { FilterChip } from './value-filters';

const CUSTOM = 'custom';
const EXACT = 'exact';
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

/** Date inputs cannot hold instants, such as those of a histogram's bar, so these are named in words. */
function exactLabel({ from, to }: RangeParams, zone: string): string | null {
  const isInstant = (end: string | null): end is string =>
    /T.*(Z|[+-]\d\d:\d\d)$/.test(end ?? '') && Date.parse(end ?? '') > 0;
  if (!isInstant(from)) return null;
  if (!to) return `Since ${formatDateTime(from, zone)}`;
  return isInstant(to) ? formatPeriod(from, to, zone) : null;
}

export function RangeFilter({ value, fallback, onChange }: RangeFilterProps): ReactNode {
  // Choosing ends when the range changes in any other way, as on Back.
  const key = `${value.range} ${value.from} ${value.to}`;
  const [choosingAt, setChoosingAt] = useState<string>();
  const choosing = choosingAt === key;
  const { zone } = useClock();
  const exact = choosing ? null : exactLabel(value, zone);
  const custom = !exact && (choosing || Boolean(value.from || value.to));

  function change(next: Omit<RangeParams, 'tz'>): void {
    onChange({ ...next, tz: dependsOnZone(next) ? (value.tz ?? browserZone()) : null });
  }

  function choose(choice: string): void {
    const range = PRESETS.find((preset) => preset === choice);
    setChoosingAt(range ? undefined : key);
    if (range) change({ range, from: null, to: null });
  }

  const dayOf = (end: 'from' | 'to'): string | null => value[end]?.slice(0, 10) ?? null;

  function dayInput(end: 'from' | 'to', label: string): ReactNode {
    return (
      <Input
        type="date"
        aria-label={label}
        max="9999-12-31"
        value={dayOf(end) ?? ''}
        onChange={(event) => {
          change({ range: null, from: dayOf('from'), to: dayOf('to'), [end]: event.target.value || null });
        }}
      />
    );
  }

  return (
    <>
      <Select
        aria-label="Time range"
        options={exact ? [{ value: EXACT, label: exact }, ...OPTIONS] : OPTIONS}
        value={exact ? EXACT : custom ? CUSTOM : (value.range ?? fallback)}
        className={exact ? '[&_select]:border-accent [&_select]:font-medium' : undefined}
        onChange={(event) => choose(event.target.value)}
      />
      {custom && (
        <span className="flex items-center gap-1.5 text-muted">
          {dayInput('from', 'First day')} to {dayInput('to', 'Last day')}
        </span>
      )}
      <FilterChip
        label="Time zone"
        value={value.tz === zone ? null : value.tz}
        onChange={() => onChange({ tz: browserZone() })}
      />
    </>
  );
}

interface PinZoneProps {
  /** As the server read them. Waiting for its answer keeps this from cutting short a navigation that is under way. */
  params: Partial<RangeParams>;
  /** For a page that goes by days whatever its range. */
  daily?: boolean;
}

/** Adds the viewer's zone to an address whose rows depend on it, so that the link shows the same rows to everyone. */
export function PinZone({ params, daily }: PinZoneProps): ReactNode {
  const { zone } = useClock();
  useEffect(() => {
    const url = new URL(location.href);
    if (zone !== browserZone()) return;
    if (!url.search || url.searchParams.has('tz') || !(daily || dependsOnZone(params))) return;
    url.search += `&tz=${zone.replace('+', '%2B')}`;
    history.replaceState(null, '', url);
  }, [params, daily, zone]);
  return null;
}
