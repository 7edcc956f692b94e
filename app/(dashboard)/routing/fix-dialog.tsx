'use client';

import { WandSparkles } from 'lucide-react';
import type { ReactNode } from 'react';
import { proposeWording } from '@/app/(dashboard)/proposals/actions';
import { Button } from '@/components/ui/button';
import { FormDialog } from '@/components/ui/form-dialog';
import { Field, Textarea } from '@/components/ui/input';
import type { DescriptionRequest } from '@/services/routing/propose-description';

export function FixDialog({ description, ...request }: DescriptionRequest): ReactNode {
  return (
    <FormDialog
      title={`A description for ${request.skill}`}
      description="It is tested on the skill’s benchmark, which takes about a run’s worth of calls. No file changes until you approve it."
      trigger={
        <Button size="sm">
          <WandSparkles />
          Propose a fix
        </Button>
      }
      submit="Test this description"
      action={(form) => proposeWording({ ...request, description: String(form.get('description')) })}
    >
      <Field
        label="Description"
        hint={`The draft adds words that tell it from ${request.rival}. Reword it as you see fit.`}
      >
        <Textarea name="description" rows={7} required defaultValue={description} />
      </Field>
    </FormDialog>
  );
}
