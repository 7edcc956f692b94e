'use client';

import type { ReactNode } from 'react';
import { EstimateAndCap, readCap } from '@/components/run/estimate-and-cap';
import { Button } from '@/components/ui/button';
import { FormDialog } from '@/components/ui/form-dialog';
import { priceCheck, startCheck } from './actions';

export function AskModelDialog({ id, path, team }: { id: string; path: string; team: string }): ReactNode {
  return (
    <FormDialog
      title="Ask the model about the close calls"
      description="It gets each prompt with the list of skills and tools. No tool is run."
      submit="Ask"
      action={(form) => startCheck(path, team, true, readCap(form))}
      trigger={<Button size="sm">Ask the model</Button>}
    >
      <EstimateAndCap estimate={() => priceCheck(id)} />
    </FormDialog>
  );
}
