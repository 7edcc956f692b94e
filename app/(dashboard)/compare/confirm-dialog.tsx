'use client';

import { RefreshCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { confirmFlips, priceConfirmation } from '@/app/(dashboard)/runs/actions';
import { EstimateAndCap, readCap } from '@/components/run/estimate-and-cap';
import { Button } from '@/components/ui/button';
import { FormDialog } from '@/components/ui/form-dialog';
import { plural } from '@/core/format/number';
import type { Sides } from '@/core/runs/sides';

interface ConfirmDialogProps {
  ids: Sides<string>;
  flips: number;
  primary: boolean;
}

export function ConfirmDialog({ ids, flips, primary }: ConfirmDialogProps): ReactNode {
  return (
    <FormDialog
      title={`Confirm ${plural(flips, 'flip')}`}
      description="Each flipped prompt gets fresh trials on both versions, until it proves broken, fixed or flaky."
      submit="Run fresh trials"
      action={(form) => confirmFlips(ids, readCap(form))}
      trigger={
        <Button variant={primary ? 'primary' : 'secondary'} icon={<RefreshCw />}>
          Confirm {plural(flips, 'flip')}
        </Button>
      }
    >
      <EstimateAndCap estimate={() => priceConfirmation(ids)} />
    </FormDialog>
  );
}
