import { LogOut } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { isSampleData } from '@/adapters/env';
import { SignOutForm } from '@/app/_entry/sign-out-form';
import { currentActor } from '@/app/_server/require-actor';
import { type ServerNotices, serverNotices } from '@/app/_server/server-notices';
import { LossNotice, PausedNotice, SampleNotice, SettingsNotice, StopNotice } from '@/app/(dashboard)/_shell/banners';
import { Drawer, Navigation, type Waiting } from '@/app/(dashboard)/_shell/navigation';
import { OutageNotice } from '@/app/(dashboard)/_shell/outage-notice';
import { Button, buttonClass } from '@/components/ui/button';
import { Logo } from '@/components/ui/logo';
import { TextLink } from '@/components/ui/text-link';
import { AccessProvider } from '@/components/viewer/access';
import { ThemeToggle } from '@/components/viewer/theme-toggle';
import { ViewerWatch } from '@/components/viewer/viewer-watch';
import type { Actor } from '@/core/access/actor';
import { countOpenAlerts } from '@/services/alerts/list-alerts';
import { teamsWith } from '@/services/authorize';
import { countProposals } from '@/services/proposals/list-proposals';

function describeRoles({ admin, team, roles }: Actor): string {
  const others = Object.keys(roles).length - 1;
  if (admin) return 'server admin';
  return others < 0 ? 'no team' : `${roles[team]} of ${team}${others > 0 ? ` +${others}` : ''}`;
}

function AccountMenu({ actor }: { actor: Actor }): ReactNode {
  return (
    <div className="flex flex-wrap items-center gap-1">
      <TextLink
        href="/settings/account"
        title="Your account"
        className="min-w-0 flex-1 rounded-md px-2 py-1 hover:bg-hover/60"
      >
        <span className="block truncate font-medium">{actor.name}</span>
        <span className="block truncate text-xs text-muted">{describeRoles(actor)}</span>
      </TextLink>
      <SignOutForm>
        <Button type="submit" variant="ghost" size="icon" aria-label="Sign out" title="Sign out">
          <LogOut />
        </Button>
      </SignOutForm>
    </div>
  );
}

async function countWaiting(actor: Actor | null): Promise<Waiting> {
  if (!actor) return {};
  const [proposals, alerts] = await Promise.all([countProposals(actor), countOpenAlerts(actor)]);
  return { '/proposals': proposals.pending, '/alerts': alerts };
}

/** The frame only. It guards nothing: every page and action asks for the actor itself. */
export default async function DashboardLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  // A failure here is the page's to report, inside the frame.
  const actor = await currentActor().catch(() => null);
  const waiting = await countWaiting(actor).catch(() => ({}));
  const notices = await serverNotices(actor).catch((): ServerNotices => ({}));
  const access = { admin: actor?.admin ?? false, changeable: actor ? teamsWith(actor, 'change') : [] };
  const footer = (
    <div className="flex flex-col gap-2 border-t pt-2">
      {actor && <AccountMenu actor={actor} />}
      <ThemeToggle />
    </div>
  );
  return (
    <div className="min-h-dvh lg:pl-52">
      <a href="#content" className={buttonClass({ className: 'fixed top-2 left-2 z-50 not-focus:-translate-y-16' })}>
        Skip to content
      </a>
      <aside
        aria-label="Sidebar"
        className="fixed inset-y-0 left-0 flex w-52 flex-col gap-4 border-r bg-canvas p-3 max-lg:hidden"
      >
        <Link href="/" prefetch={false} className="mt-3.5 mb-1 flex px-1">
          <Logo />
        </Link>
        <Navigation waiting={waiting} />
        {footer}
      </aside>
      <header className="sticky top-0 z-20 flex h-12 items-center gap-2 border-b bg-canvas px-3 lg:hidden">
        <Drawer waiting={waiting} footer={footer} />
        <Logo />
      </header>
      <main id="content">
        {isSampleData() && <SampleNotice />}
        <LossNotice />
        <OutageNotice />
        {notices.settings && <SettingsNotice {...notices.settings} />}
        {notices.stopped && <StopNotice teams={notices.stopped} />}
        {notices.paused && <PausedNotice {...notices.paused} />}
        {actor?.user_id && <ViewerWatch user_id={actor.user_id} notices={JSON.stringify(notices)} />}
        <AccessProvider access={access}>{children}</AccessProvider>
      </main>
    </div>
  );
}
