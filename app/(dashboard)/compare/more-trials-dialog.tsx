'use client';

import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { pricePairAgain, runPairAgain } from '@/app/(dashboard)/runs/actions';
import { readLimits, TrialsField } from '@/app/(dashboard)/runs/limit-fields';
import { EstimateAndCap } from '@/components/run/estimate-and-cap';
import { Button } from '@/components/ui/button';
import { FormDialog } from '@/components/ui/form-dialog';
import { runHref } from '@/core/links';
import type { Sides } from '@/core/runs/sides';

export function MoreTrialsDialog({ ids, trials }: { ids: Sides<string>; trials: number }): ReactNode {
  const router = useRouter();
  return (
    <FormDialog
      title="Run both again with more trials"
      description="Two new runs repeat these with the prompts, model and skill versions that each had, and are then compared."
      submit="Start both runs"
      action={(form) => runPairAgain(ids, readLimits(form))}
      onDone={(id) => router.push(runHref(id))}
      trigger={<Button>Run more trials</Button>}
    >
      <TrialsField trials={trials} />
      <EstimateAndCap estimate={(form) => pricePairAgain(ids, readLimits(form))} />
    </FormDialog>
  );
}
