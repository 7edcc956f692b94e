'use client';

import { FileUp, LoaderCircle, Upload } from 'lucide-react';
import { usePathname } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { Button, ButtonLink } from '@/components/ui/button';
import { Dialog, DialogActions } from '@/components/ui/dialog';
import { useAccess, useMayChange } from '@/components/viewer/access';
import { DropArea, ImportContext, useImport } from './drop-area';
import type { Source } from './sources';
import { UploadRow } from './upload-row';
import { useFileDrop } from './use-file-drop';
import { useUploads } from './use-uploads';

interface ImporterProps {
  teams: string[];
  defaultTeam: string;
  /** The team in view, which takes the files until another is chosen. */
  suggestedTeam?: string | null;
  children: ReactNode;
}

function DropOverlay({ team }: { team: string }): ReactNode {
  return (
    <div className="pointer-events-none fixed inset-2 z-50 grid place-content-center justify-items-center gap-2 rounded-xl border-2 border-dashed border-accent bg-accent-soft/95 p-4 text-base font-semibold text-accent">
      <FileUp className="size-7" />
      Drop to import{team && ` into the team “${team}”`}
    </div>
  );
}

/** Lets the page inside it take dropped files, and shows their progress and results in a dialog. */
export function Importer({ teams, defaultTeam, suggestedTeam, children }: ImporterProps): ReactNode {
  const [open, setOpen] = useState(false);
  const [chosenTeam, setTeam] = useState<string>();
  const { admin, changeable } = useAccess();
  const wanted = [chosenTeam, suggestedTeam, defaultTeam].find((name) => name && changeable.includes(name));
  // Only a server admin can leave the choice to the file.
  const team = admin ? (chosenTeam ?? suggestedTeam ?? '') : (wanted ?? changeable[0] ?? '');
  const mayImport = useMayChange();
  const { uploads, busy, add: enqueue, retry, clear } = useUploads();
  const dragging = useFileDrop(add);
  const elsewhere = usePathname() !== '/captures';

  function add(sources: Source[]): void {
    if (mayImport) enqueue(sources, team.trim());
    setOpen(true);
  }

  function onOpenChange(next: boolean): void {
    setOpen(next);
    if (!next && !busy) clear();
  }

  return (
    <ImportContext
      value={{ teams: admin ? teams : changeable, defaultTeam, team, setTeam, add, busy, show: () => setOpen(true) }}
    >
      {children}
      {dragging && mayImport && <DropOverlay team={team.trim()} />}
      <Dialog
        title="Import captures"
        description="Importing a file twice adds nothing."
        open={open}
        onOpenChange={onOpenChange}
      >
        <DropArea />
        {uploads.length > 0 && (
          <>
            <ul aria-label="Files" className="divide-y rounded-lg border">
              {uploads.map((upload) => (
                <UploadRow key={upload.id} upload={upload} onRetry={() => retry(upload, team.trim())} />
              ))}
            </ul>
            <DialogActions close={busy ? 'Hide' : 'Done'}>
              {elsewhere && !busy && (
                <ButtonLink href="/captures" variant="primary">
                  View captures
                </ButtonLink>
              )}
            </DialogActions>
          </>
        )}
      </Dialog>
    </ImportContext>
  );
}

export function ImportButton(): ReactNode {
  const { busy, show } = useImport();
  if (!useMayChange()) return null;
  return (
    <Button onClick={show}>
      {busy ? <LoaderCircle className="animate-spin" /> : <Upload />}
      {busy ? 'Importing' : 'Import'}
    </Button>
  );
}
