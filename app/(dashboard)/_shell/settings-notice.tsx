import { CircleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { SETTINGS_FILE } from '@/core/settings/settings';

export function SettingsNotice({ cause }: { cause: string | null }): ReactNode {
  return (
    <div
      role="status"
      className="flex gap-2 border-b border-warn/20 bg-warn-soft px-4 py-1.5 text-xs/5 text-warn lg:px-8"
    >
      <CircleAlert className="mt-0.75 size-3.5" />
      <div className="min-w-0 wrap-anywhere">
        <strong className="font-semibold">{SETTINGS_FILE} has a mistake.</strong> The last good settings stay in use
        until it is mended.{' '}
        {cause === null ? (
          'A server admin can see where it is.'
        ) : (
          <p className="font-mono whitespace-pre-wrap">{cause}</p>
        )}
      </div>
    </div>
  );
}
