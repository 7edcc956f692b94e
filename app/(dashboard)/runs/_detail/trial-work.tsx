'use client';

import type { ReactNode } from 'react';
import { ChangedFiles } from '@/components/capture/changed-files';
import { CallList, CommandList, Labelled } from '@/components/capture/tool-call-view';
import { useFetched } from '@/components/ui/use-fetched';
import type { TrialWork } from '@/core/captures/views';
import { trialWorkHref } from '@/core/links';
import { nestCalls } from '@/core/records/inner-calls';

/** A trial's commands, code and files. They are fetched when its row opens, so they add nothing to the page of a large run. */
export function TrialWorkView({ captureId }: { captureId: string }): ReactNode {
  const { value, error, stale } = useFetched<TrialWork>(trialWorkHref(captureId));
  if (stale) return null;
  if (!value) return <p className="text-muted">Its commands and files could not be loaded. {error}</p>;
  const { commands, code_calls, file_changes } = value;
  return (
    <>
      {commands.length > 0 && (
        <Labelled label="Commands">
          <CommandList commands={commands} />
        </Labelled>
      )}
      {code_calls.length > 0 && (
        <Labelled label="Code">
          <CallList label="Code" noun="call" calls={nestCalls(code_calls)} />
        </Labelled>
      )}
      {file_changes && (
        <Labelled label="Files">
          <ChangedFiles captureId={captureId} changes={file_changes} folded={file_changes.files.length > 1} />
        </Labelled>
      )}
    </>
  );
}
