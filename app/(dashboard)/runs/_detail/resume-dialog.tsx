'use client';

import { Play } from 'lucide-react';
import type { ReactNode } from 'react';
import { priceResume, resumeRun } from '@/app/(dashboard)/runs/actions';
import { readLimits } from '@/app/(dashboard)/runs/limit-fields';
import { EstimateAndCap } from '@/components/run/estimate-and-cap';
import { Button } from '@/components/ui/button';
import { FormDialog } from '@/components/ui/form-dialog';

export function ResumeDialog({ id }: { id: string }): ReactNode {
  return (
    <FormDialog
      title="Resume this run"
      description="Scored trials are kept, and only the rest are run."
      submit="Resume"
      action={(form) => resumeRun(id, readLimits(form))}
      trigger={
        <Button className="self-center" icon={<Play />}>
          Resume
        </Button>
      }
    >
      <EstimateAndCap estimate={() => priceResume(id)} />
    </FormDialog>
  );
}
