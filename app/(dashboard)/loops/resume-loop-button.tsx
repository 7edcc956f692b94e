'use client';

import type { ReactNode } from 'react';
import { EstimateAndCap, readCap } from '@/components/run/estimate-and-cap';
import { Button } from '@/components/ui/button';
import { FormDialog } from '@/components/ui/form-dialog';
import { priceResume, resume } from './actions';

export function ResumeLoopButton({ id }: { id: string }): ReactNode {
  return (
    <FormDialog
      title="Resume the loop"
      description="It goes on from where it stopped, with the edits that it has already."
      submit="Resume the loop"
      action={(form) => resume(id, readCap(form))}
      trigger={<Button variant="primary">Resume</Button>}
    >
      <EstimateAndCap label="Budget in US dollars" estimate={() => priceResume(id)} />
    </FormDialog>
  );
}
