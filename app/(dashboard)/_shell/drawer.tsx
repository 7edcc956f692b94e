'use client';

import { Menu } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { Navigation, type Waiting } from './navigation';

/** The sidebar of a narrow window. */
export function Drawer({ waiting, footer }: { waiting: Waiting; footer: ReactNode }): ReactNode {
  const [open, setOpen] = useState(false);
  const trigger = (
    <Button variant="ghost" size="icon" aria-label="Open the menu">
      <Menu />
    </Button>
  );
  return (
    <Dialog title="Skillgauge" placement="left" trigger={trigger} open={open} onOpenChange={setOpen}>
      <Navigation waiting={waiting} onNavigate={() => setOpen(false)} />
      {footer}
    </Dialog>
  );
}
