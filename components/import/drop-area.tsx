'use client';

import { FileUp } from 'lucide-react';
import { createContext, type ReactNode, use } from 'react';
import { TeamInput } from '@/components/filters/team-input';
import { Field } from '@/components/ui/input';
import { Notice } from '@/components/ui/notice';
import { useMayChange } from '@/components/viewer/access';

export interface ImportControls {
  teams: string[];
  /** Where captures go that name no team. */
  defaultTeam: string;
  team: string;
  setTeam: (team: string) => void;
  add: (files: File[]) => void;
  show: () => void;
  busy: boolean;
}

export const ImportContext = createContext<ImportControls | null>(null);

export function useImport(): ImportControls {
  const controls = use(ImportContext);
  if (!controls) throw new Error('Import controls belong inside an Importer.');
  return controls;
}

/** The team to import into, and a file picker. Dropping is handled for the whole window. */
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
      <label className="relative flex flex-1 cursor-pointer flex-col items-center justify-center gap-1 rounded-lg border border-dashed border-line-strong bg-subtle px-4 py-7 text-center outline-accent hover:border-accent has-focus-visible:outline-2">
        <FileUp className="mb-1 size-5 text-muted" />
        <span className="font-medium">
          Drop files here, or <span className="link">choose files</span>
        </span>
        <span className="text-xs text-balance text-muted">
          Capture JSONL, agent logs or OpenTelemetry traces, plain or gzipped
        </span>
        <input
          type="file"
          multiple
          className="sr-only"
          onChange={({ target }) => {
            add([...(target.files ?? [])]);
            // Otherwise choosing the same file again would not count as a change.
            target.value = '';
          }}
        />
      </label>
    </div>
  );
}
