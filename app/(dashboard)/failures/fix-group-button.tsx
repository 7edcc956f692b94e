'use client';

import { WandSparkles } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { FormDialog } from '@/components/ui/form-dialog';
import { Field, Input } from '@/components/ui/input';
import { useMayChange } from '@/components/viewer/access';
import type { FailureGroup } from '@/core/failures/cause';
import { fixGroup } from './actions';

/** Renders nothing for failures in which no skill was in use. */
export function FixGroupButton({ group: { id, skill, team } }: { group: FailureGroup }): ReactNode {
  const mayChange = useMayChange(team);
  if (skill === null || !mayChange) return null;
  return (
    <FormDialog
      title={`Suggest a fix for ${skill}`}
      description="Some of these captures, and some that passed, are replayed with their recorded tool results, so no real tool is called. A model then edits the skill, and the edit is tested the same way. No file changes until you approve it."
      submit="Write and test an edit"
      action={(form) =>
        fixGroup(id, {
          model: String(form.get('model')).trim() || undefined,
          max_cost_usd: Number(form.get('cap')) || undefined,
        })
      }
      trigger={
        <Button size="sm">
          <WandSparkles />
          Suggest a fix
        </Button>
      }
    >
      <Field label="Model (optional)" hint="As a benchmark names it, such as openai/gpt-5-mini.">
        <Input name="model" placeholder="The one in the captures" />
      </Field>
      <Field label="Spending cap in US dollars (optional)">
        <Input name="cap" type="number" min={0.01} step="any" placeholder="No cap" />
      </Field>
    </FormDialog>
  );
}
