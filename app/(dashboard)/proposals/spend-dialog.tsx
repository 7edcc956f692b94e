'use client';

import { type ReactNode, useState } from 'react';
import { EstimateAndCap } from '@/components/run/estimate-and-cap';
import { FormDialog } from '@/components/ui/form-dialog';
import { Notice } from '@/components/ui/notice';
import type { ActionResult } from '@/components/ui/use-action';
import type { Estimate } from '@/core/runs/estimate';

interface SpendDialogProps {
  title: string;
  description: string;
  trigger: ReactNode;
  submit: string;
  /** Refuses whatever `action` would, so that the reason shows before anyone tries. */
  estimate(form: FormData): Promise<ActionResult<Estimate>>;
  action(form: FormData): Promise<ActionResult<unknown>>;
  children?: ReactNode;
}

/** Starts a proposal: it shows the estimate and the cap, or else why there can be none. */
export function SpendDialog({ estimate, children, ...dialog }: SpendDialogProps): ReactNode {
  const [refusal, setRefusal] = useState<string>();
  async function ask(form: FormData): Promise<ActionResult<Estimate>> {
    const result = await estimate(form);
    setRefusal(result.error);
    return result;
  }
  return (
    <FormDialog {...dialog} disabled={refusal !== undefined}>
      {children}
      {refusal && <Notice tone="warn">{refusal}</Notice>}
      <div className={refusal ? 'hidden' : 'contents'}>
        <EstimateAndCap estimate={ask} />
      </div>
    </FormDialog>
  );
}
