import type { ReactNode } from 'react';
import { withCode } from '@/components/text/with-code';
import { StatusIcon } from '@/components/ui/status-icon';
import type { Tone } from '@/components/ui/tone';
import type { Actor } from '@/core/access/actor';
import type { Check } from '@/core/system/check';
import { diagnose } from '@/services/system/doctor/diagnose';

const MARKS: Record<Check['status'], { tone: Tone; label: string }> = {
  ok: { tone: 'good', label: 'Fine' },
  warn: { tone: 'warn', label: 'Warning' },
  fail: { tone: 'bad', label: 'Failed' },
  skipped: { tone: 'neutral', label: 'Skipped' },
};

export async function SetUpChecks({ actor }: { actor: Actor }): Promise<ReactNode> {
  return (
    <ul className="divide-y">
      {(await diagnose(actor)).map(({ name, status, detail, fix }) => (
        <li key={`${name} ${detail}`} className="flex flex-wrap gap-x-2.5 px-4 py-2.5">
          <StatusIcon {...MARKS[status]} className="mt-0.5" />
          <span className="w-36 font-medium">{name}</span>
          <div className="min-w-0 flex-1 basis-64 whitespace-pre-line wrap-anywhere">
            <p className={fix ? undefined : 'text-muted'}>{withCode(detail)}</p>
            {fix && <p className="text-muted">{withCode(fix)}</p>}
          </div>
        </li>
      ))}
    </ul>
  );
}
