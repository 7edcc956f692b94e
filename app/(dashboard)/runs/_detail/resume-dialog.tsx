'use client';

import { Play } from 'lucide-react';
import type { ReactNode } from 'react';
import { resumeRun } from '@/app/(dashboard)/runs/actions';
import { CapField, readLimits } from '@/app/(dashboard)/runs/limit-fields';
import { Button } from '@/components/ui/button';
import { FormDialog } from '@/components/ui/form-dialog';
import { formatUsd } from '@/core/format/money';

export function ResumeDialog({ id, cap }: { id: string; cap: number | null }): ReactNode {
  return (
    <FormDialog
      title="Resume this run"
      description="Scored trials are kept, and only the rest are run."
      submit="Resume"
      action={(form) => resumeRun(id, readLimits(form))}
      trigger={
        <Button className="self-center">
          <Play />
          Resume
        </Button>
      }
    >
      <CapField
        hint={`What it has spent counts too. Left empty, ${cap === null ? 'there is none' : `it stays at ${formatUsd(cap)}`}.`}
      />
    </FormDialog>
  );
}
