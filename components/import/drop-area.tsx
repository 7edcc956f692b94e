'use client';

import { FileUp } from 'lucide-react';
import { createContext, type ReactNode, use } from 'react';
import { TeamInput } from '@/components/filters/team-input';
import { Field } from '@/components/ui/input';
import { Notice } from '@/components/ui/notice';
import { useMayChange } from '@/components/viewer/access';
import { fileSource, pickedFolder, type Source } from './sources';

export interface ImportControls {
  teams: string[];
  /** Where captures go that name no team. */
  defaultTeam: string;
  team: string;
  setTeam: (team: string) => void;
  add: (sources: Source[]) => void;
  show: () => void;
  busy: boolean;
}

export const ImportContext = createContext<ImportControls | null>(null);

export function useImport(): ImportControls {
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
