'use client';

import { Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { DeletionReview } from '@/app/(dashboard)/settings/data/delete-card';
import { Button } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { Field, Select } from '@/components/ui/input';

const SCOPES = [
  { value: 'capture', label: 'This capture' },
  { value: 'session', label: 'Its whole session' },
];

/** Loads the list anew, with its filters, since the browser's own copies of pages still show what was deleted. */
function leave(): void {
  const query = new URLSearchParams(location.pathname === '/captures' ? location.search : '');
  for (const name of ['capture', 'tab']) query.delete(name);
  location.replace(query.size > 0 ? `/captures?${query}` : '/captures');
}

interface DeleteCaptureProps {
  team: string;
  session: string;
  /** Without it, only the session is offered. */
  capture?: string;
}

export function DeleteCapture({ team, session, capture }: DeleteCaptureProps): ReactNode {
  const [scope, setScope] = useState('capture');
  const single = scope === 'capture' ? capture : undefined;
  return (
    <Dialog
      title={`Delete this ${single ? 'capture' : 'session'}?`}
      trigger={
        <Button size={capture ? 'sm' : 'md'} icon={<Trash2 />}>
          {capture ? 'Delete' : 'Delete session'}
        </Button>
      }
    >
      {capture && (
        <Field label="What to delete">
          <Select options={SCOPES} value={scope} onChange={(event) => setScope(event.target.value)} />
        </Field>
      )}
      <DeletionReview
        key={scope}
        request={{ kind: single ? 'capture' : 'session', target: single ?? session, team }}
        onDone={leave}
      />
    </Dialog>
  );
}
