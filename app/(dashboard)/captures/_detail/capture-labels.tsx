import type { ReactNode } from 'react';
import { capturesHref } from '@/app/(dashboard)/captures/params';
import { TextLink } from '@/components/ui/text-link';
import { ORIGIN_LABELS } from '@/core/captures/origin';
import type { CaptureDetail } from '@/core/captures/views';

/** Where a capture belongs. Each link leads to the others that belong there too. */
export function CaptureLabels({ capture }: { capture: CaptureDetail }): ReactNode {
  const { origin, team, project, user, session, run_id, record, prompt, trial } = capture;
  const labels = [
    { name: 'Origin', text: ORIGIN_LABELS[origin] },
    { name: 'Team', text: team, href: capturesHref({ team }) },
    { name: 'Project', text: project, href: capturesHref({ project }) },
    { name: 'User', text: user, href: capturesHref({ user }) },
    { name: 'Session', text: session, href: capturesHref({ session }) },
    { name: 'Run', text: run_id && (record?.run ?? run_id), href: `/runs/${run_id}` },
    { name: 'Prompt', text: prompt },
    { name: 'Trial', text: trial?.toString() },
    { name: 'See', text: run_id && 'the run’s captures', href: capturesHref({ run: run_id }) },
  ];
  return (
    <dl className="mt-3 flex flex-wrap gap-x-4 border-t pt-2 text-xs/6">
      {labels.map(
        ({ name, text, href }) =>
          text && (
            <div key={name} className="flex gap-1.5">
              <dt className="text-muted">{name}</dt>
              <dd title={text} className="max-w-40 truncate">
                {href ? <TextLink href={href}>{text}</TextLink> : text}
              </dd>
            </div>
          ),
      )}
    </dl>
  );
}
