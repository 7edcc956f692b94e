'use client';

import { WandSparkles } from 'lucide-react';
import type { ReactNode } from 'react';
import { priceWording, proposeWording } from '@/app/(dashboard)/proposals/actions';
import { SpendDialog } from '@/app/(dashboard)/proposals/spend-dialog';
import { EstimateAndCap, readCap } from '@/components/run/estimate-and-cap';
import { Button } from '@/components/ui/button';
import { FormDialog } from '@/components/ui/form-dialog';
import { Field, Textarea } from '@/components/ui/input';
import type { DescriptionRequest } from '@/services/proposals/propose-description';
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

export function FixDialog({ description, ...request }: DescriptionRequest): ReactNode {
  return (
    <SpendDialog
      title={`A description for ${request.skill}`}
      description="It is tested on the skill’s benchmark. No file changes until you approve it."
      trigger={
        <Button size="sm" icon={<WandSparkles />}>
          Propose a fix
        </Button>
      }
      submit="Test this description"
      estimate={() => priceWording(request)}
      action={(form) =>
        proposeWording({ ...request, description: String(form.get('description')), max_cost_usd: readCap(form) })
      }
    >
      <Field
        label="Description"
        hint={`The draft adds words that tell it from ${request.rival}. Reword it as you see fit.`}
      >
        <Textarea name="description" rows={7} required defaultValue={description} />
      </Field>
    </SpendDialog>
  );
}
