'use client';

import { CalendarClock } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { priceSchedule, saveSchedule } from '@/app/(dashboard)/benchmarks/actions';
import { EstimateAndCap, readCap } from '@/components/run/estimate-and-cap';
import { Button } from '@/components/ui/button';
import { FormDialog } from '@/components/ui/form-dialog';
import { Field, Input } from '@/components/ui/input';
import { Segmented } from '@/components/ui/segmented';
import { useClock } from '@/components/viewer/time';
import type { BenchmarkListing } from '@/services/history/list-benchmarks';
import type { ScheduleInput } from '@/services/schedules/set-schedule';

const PRESETS = [
  { value: '0 6 * * *', label: 'Daily' },
  { value: '0 6 * * 1-5', label: 'Weekdays' },
  { value: '0 6 * * 1', label: 'Mondays' },
];

function readSchedule(form: FormData): ScheduleInput {
  const read = (name: string): string => String(form.get(name)).trim();
  return { cron: read('cron'), time_zone: read('time_zone'), max_cost_usd: readCap(form) };
}

function Fields({ benchmark: { id, schedule, file } }: { benchmark: BenchmarkListing }): ReactNode {
  const { zone } = useClock();
  const [cron, setCron] = useState(schedule?.cron ?? '');
  const presets = [{ value: '', label: file?.schedule ? 'As in the file' : 'Never' }, ...PRESETS];
  return (
    <>
      <Segmented label="How often" options={presets} value={cron} onChange={setCron} />
      <Field label="Cron expression" hint="Minute, hour, day of the month, month, day of the week.">
        <Input name="cron" className="font-mono" value={cron} onChange={(event) => setCron(event.target.value)} />
      </Field>
      <Field label="Time zone">
        <Input name="time_zone" defaultValue={schedule?.time_zone ?? zone} />
      </Field>
      {cron.trim() !== '' && (
        <EstimateAndCap
          label="Spending cap of each run, in US dollars"
          estimate={(form) => priceSchedule(id, readSchedule(form))}
        />
      )}
    </>
  );
}

export function ScheduleDialog({ benchmark }: { benchmark: BenchmarkListing }): ReactNode {
  return (
    <FormDialog
      title="Run on a schedule"
      description="A worker starts each run, and each one costs what a run by hand does."
      submit="Save"
      action={(form) => saveSchedule(benchmark.id, readSchedule(form).cron ? readSchedule(form) : null)}
      trigger={<Button icon={<CalendarClock />}>Schedule</Button>}
    >
      <Fields benchmark={benchmark} />
    </FormDialog>
  );
}
