import clsx from 'clsx';
import { CircleAlert, CirclePause, FlaskConical, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { currentActor } from '@/app/_server/require-actor';
import { ActionButton } from '@/components/ui/action-button';
import { TextLink } from '@/components/ui/text-link';
import { plural } from '@/core/format/number';
import { SETTINGS_FILE } from '@/core/settings/settings';
import { spoolHealth } from '@/services/system/spool-health';
import { resumeRestoredWork } from './actions';

const LOOKS = { warn: 'border-warn/20 bg-warn-soft text-warn', bad: 'border-bad/20 bg-bad-soft text-bad' };

interface BannerProps {
  tone?: keyof typeof LOOKS;
  role?: 'status' | 'note';
  Icon?: LucideIcon;
  title: string | false;
  action?: ReactNode;
  children: ReactNode;
}

/** A strip above every page. */
function Banner({
  tone = 'warn',
  role = 'status',
  Icon = CircleAlert,
  title,
  action,
  children,
}: BannerProps): ReactNode {
  return (
    <div
      role={role}
      className={clsx(
        'flex flex-wrap items-center gap-x-3 gap-y-1 border-b px-4 py-1.5 text-xs/5 lg:px-8',
        LOOKS[tone],
      )}
    >
      <div className="flex min-w-0 gap-2">
        <Icon className="mt-0.75 size-3.5" />
        <div className="min-w-0 wrap-anywhere">
          {title && <strong className="font-semibold">{title}</strong>} {children}
        </div>
      </div>
      {action}
    </div>
  );
}

export function SampleNotice(): ReactNode {
  return (
    <Banner role="note" Icon={FlaskConical} title="Sample data.">
      A simulated model produced everything here, so its scores and costs say nothing about real models.
    </Banner>
  );
}

const CAUSES = {
  ok: 'Captures and costs are incomplete.',
  stuck: 'A gateway cannot store its captures just now, so the newest are missing.',
  full: "A gateway's spool or disk is full. Calls still pass, but are not captured.",
};

/** Everyone sees it, since it bears on every figure that they read. */
export async function LossNotice(): Promise<ReactNode> {
  const [actor, spool] = await Promise.all([currentActor(), spoolHealth()]).catch(() => []);
  if (!actor || !spool || (spool.state === 'ok' && spool.not_captured === 0)) return null;
  const lost = spool.not_captured > 0 && `${plural(spool.not_captured, 'call')} passed without being captured.`;
  return (
    <Banner tone="bad" title={lost}>
      {CAUSES[spool.state]}{' '}
      {actor.admin ? (
        <TextLink href="/settings/system" className="underline">
          See the system's state
        </TextLink>
      ) : (
        'A server admin can see why.'
      )}
    </Banner>
  );
}

export function SettingsNotice({ cause }: { cause: string | null }): ReactNode {
  return (
    <Banner title={`${SETTINGS_FILE} has a mistake.`}>
      The last good settings stay in use until it is fixed.{' '}
      {cause === null ? (
        'A server admin can see where it is.'
      ) : (
        <p className="font-mono whitespace-pre-wrap">{cause}</p>
      )}
    </Banner>
  );
}

export function PausedNotice({ work, mayResume }: { work: string; mayResume: boolean }): ReactNode {
  const resume = mayResume && (
    <ActionButton size="sm" action={resumeRestoredWork} className="max-sm:ml-5.5">
      Resume all
    </ActionButton>
  );
  return (
    <Banner Icon={CirclePause} title={`Paused since a backup was restored: ${work}.`} action={resume}>
      {mayResume
        ? 'Resume only if the original server is not doing this work too.'
        : 'A member of the team can resume the work.'}
    </Banner>
  );
}

export function StopNotice({ teams }: { teams: string[] }): ReactNode {
  return (
    <Banner Icon={CirclePause} title={`Stopped by a spent budget: ${teams.join(', ')}.`}>
      The gateway refuses {teams.length > 1 ? "these teams'" : "this team's"} model calls, and queued work and schedules
      are paused.{' '}
      <TextLink href="/costs#budgets" className="underline">
        See the budgets
      </TextLink>
    </Banner>
  );
}
