'use client';

import { History } from 'lucide-react';
import type { ReactNode } from 'react';
import { restore } from '@/app/(dashboard)/proposals/actions';
import { Button } from '@/components/ui/button';
import { FormDialog } from '@/components/ui/form-dialog';

interface RestoreVersionButtonProps {
  name: string;
  team: string;
  version: number;
}

export function RestoreVersionButton({ name, team, version }: RestoreVersionButtonProps): ReactNode {
  return (
    <FormDialog
      title={`Restore ${name} v${version}?`}
      description="It becomes the current version, and its files are written to the skill's folder if this server has one. What is there now is kept as a version, so you can go back."
      trigger={
        <Button size="sm" icon={<History />}>
          Restore v{version}
        </Button>
      }
      submit="Restore this version"
      action={() => restore(name, team, version)}
    />
  );
}
