'use client';

import { FileUp, LoaderCircle, Upload } from 'lucide-react';
import { usePathname } from 'next/navigation';
import { createContext, type ReactNode, use, useEffect, useEffectEvent, useState } from 'react';
import { TeamInput } from '@/components/filters/team-input';
import { Button, ButtonLink } from '@/components/ui/button';
import { Dialog, DialogActions } from '@/components/ui/dialog';
import { Field } from '@/components/ui/input';
import { Notice } from '@/components/ui/notice';
import { useAccess, useMayChange } from '@/components/viewer/access';
import { droppedSources, fileSource, pickedFolder, type Source } from './sources';
import { UploadRow } from './upload-row';
import { useUploads } from './use-uploads';

/** Makes the whole window take dropped files and folders. True while some are held over it. */
function useFileDrop(onDrop: (sources: Source[]) => void): boolean {
  // Entering a child fires before leaving its parent, so the two are counted.
  const [depth, setDepth] = useState(0);

  const onDrag = useEffectEvent((event: DragEvent) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    if (event.type === 'dragenter') setDepth((count) => count + 1);
    if (event.type === 'dragleave') setDepth((count) => Math.max(count - 1, 0));
    if (event.type !== 'drop') return;
    setDepth(0);
    void droppedSources(event.dataTransfer.items).then(onDrop);
  });

  useEffect(() => {
    const listening = new AbortController();
    for (const type of ['dragenter', 'dragover', 'dragleave', 'drop'] as const) {
      window.addEventListener(type, (event) => onDrag(event), { signal: listening.signal });
    }
    return () => listening.abort();
  }, []);

  return depth > 0;
}

interface ImportControls {
  teams: string[];
  /** Where captures go that name no team. */
  defaultTeam: string;
  team: string;
  setTeam: (team: string) => void;
  add: (sources: Source[]) => void;
  show: () => void;
  busy: boolean;
}

const ImportContext = createContext<ImportControls | null>(null);

function useImport(): ImportControls {
  const controls = use(ImportContext);
  if (!controls) throw new Error('Import controls belong inside an Importer.');
  return controls;
}

interface PickerProps {
  folder?: boolean;
  onPick: (files: File[]) => void;
  children: string;
}

function Picker({ folder, onPick, children }: PickerProps): ReactNode {
  return (
    <label className="link relative cursor-pointer outline-accent has-focus-visible:outline-2">
      {children}
      <input
        type="file"
        multiple
        {...(folder && { webkitdirectory: '' })}
        className="sr-only"
        onChange={({ target }) => {
          onPick([...(target.files ?? [])]);
          // Otherwise choosing the same file again would not count as a change.
          target.value = '';
        }}
      />
    </label>
  );
}

/** The team to import into, and pickers. Dropping is handled for the whole window. */
export function DropArea(): ReactNode {
  const { teams, defaultTeam, team, setTeam, add } = useImport();
  if (!useMayChange()) return <Notice>A viewer cannot import. Ask an admin of your team to make you a member.</Notice>;
  return (
    <div className="flex flex-1 flex-col gap-3">
      <Field label="Team">
        <TeamInput
          teams={teams}
          value={team}
          placeholder={`As in the file, else “${defaultTeam}”`}
          onChange={(event) => setTeam(event.target.value)}
        />
      </Field>
      <div className="flex flex-1 flex-col items-center justify-center gap-1 rounded-lg border border-dashed border-line-strong bg-subtle px-4 py-7 text-center">
        <FileUp className="mb-1 size-5 text-muted" />
        <p className="font-medium">
          Drop here, or <Picker onPick={(files) => add(files.map(fileSource))}>choose files</Picker> or{' '}
          <Picker folder onPick={(files) => add([pickedFolder(files)])}>
            a folder
          </Picker>
        </p>
        <p className="text-xs text-balance text-muted">
          Capture JSONL, agent logs or OpenTelemetry traces, plain, gzip or zstd
        </p>
      </div>
    </div>
  );
}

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
