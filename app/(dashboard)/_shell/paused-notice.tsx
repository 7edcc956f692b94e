import { CirclePause } from 'lucide-react';
import type { ReactNode } from 'react';
import { ActionButton } from '@/components/ui/action-button';
import { resumeRestoredWork } from './actions';

export function PausedNotice({ work, mayResume }: { work: string; mayResume: boolean }): ReactNode {
  return (
    <div
      role="status"
      className="flex flex-wrap items-center gap-x-3 gap-y-1 border-b border-warn/20 bg-warn-soft px-4 py-1.5 text-xs/5 text-warn lg:px-8"
    >
      <p className="flex gap-2">
        <CirclePause className="mt-0.75 size-3.5" />
        <span>
          <strong className="font-semibold">Paused since a backup was restored: {work}.</strong>{' '}
          {mayResume
            ? 'Resume only if the original server is not doing this work too.'
            : 'A member of the team can resume the work.'}
        </span>
      </p>
      {mayResume && (
        <ActionButton size="sm" action={resumeRestoredWork} className="max-sm:ml-5.5">
          Resume all
        </ActionButton>
      )}
    </div>
  );
}
