'use client';

import { Play } from 'lucide-react';
import type { ReactNode } from 'react';
import { priceVersionRun, runVersion } from '@/app/(dashboard)/runs/actions';
import { EstimateAndCap, readCap } from '@/components/run/estimate-and-cap';
import { Button } from '@/components/ui/button';
import { FormDialog } from '@/components/ui/form-dialog';
import type { RunListing } from '@/core/runs/run';
import type { SkillVersion } from '@/core/skills/skill';

interface RunVersionDialogProps {
  /** The run to repeat. */
  run: Pick<RunListing, 'id' | 'name'>;
  version: Pick<SkillVersion, 'id' | 'version'>;
}

export function RunVersionDialog({ run, version: { id, version } }: RunVersionDialogProps): ReactNode {
  return (
    <FormDialog
      title={`Run v${version}`}
      description={`It repeats ${run.name} with this version, and changes no file.`}
      submit="Start the run"
      action={(form) => runVersion(run.id, id, { max_cost_usd: readCap(form) })}
      trigger={
        <Button variant="primary" icon={<Play />}>
          Run v{version}
        </Button>
      }
    >
      <EstimateAndCap estimate={() => priceVersionRun(run.id)} />
    </FormDialog>
  );
}
