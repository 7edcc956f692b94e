import { CircleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { currentActor } from '@/app/_server/require-actor';
import { TextLink } from '@/components/ui/text-link';
import { plural } from '@/core/format/number';
import { spoolHealth } from '@/services/system/spool-health';

const CAUSES = {
  ok: 'Captures and costs are incomplete.',
  stuck: 'A gateway cannot store its captures just now, so the newest are missing.',
  full: "A gateway's spool or disk is full. Calls still pass, but are not captured.",
};

/** Everyone sees it, since it bears on every figure that they read. */
export async function LossNotice(): Promise<ReactNode> {
  const [actor, spool] = await Promise.all([currentActor(), spoolHealth()]).catch(() => []);
  if (!actor || !spool || (spool.state === 'ok' && spool.not_captured === 0)) return null;
  return (
    <p role="status" className="flex gap-2 border-b border-bad/20 bg-bad-soft px-4 py-1.5 text-xs/5 text-bad lg:px-8">
      <CircleAlert className="mt-0.75 size-3.5" />
      <span>
        {spool.not_captured > 0 && (
          <strong className="font-semibold">
            {plural(spool.not_captured, 'call')} passed without being captured.{' '}
          </strong>
        )}
        {CAUSES[spool.state]}{' '}
        {actor.admin ? (
          <TextLink href="/settings/system" className="underline">
            See the system's state
          </TextLink>
        ) : (
          'A server admin can see why.'
        )}
      </span>
    </p>
  );
}
