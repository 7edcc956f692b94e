'use client';

import { WandSparkles } from 'lucide-react';
import type { ReactNode } from 'react';
import { priceWording, proposeWording } from '@/app/(dashboard)/proposals/actions';
import { SpendDialog } from '@/app/(dashboard)/proposals/spend-dialog';
import { readCap } from '@/components/run/estimate-and-cap';
import { Button } from '@/components/ui/button';
import { Field, Textarea } from '@/components/ui/input';
import type { DescriptionRequest } from '@/services/proposals/propose-description';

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
