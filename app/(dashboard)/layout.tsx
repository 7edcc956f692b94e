import { LogOut } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { isSampleData } from '@/adapters/env';
import { currentActor } from '@/app/_server/require-actor';
import { signOut } from '@/app/_server/sign-out';
import { Button, buttonClass } from '@/components/ui/button';
import { Logo } from '@/components/ui/logo';
import { ThemeToggle } from '@/components/viewer/theme-toggle';
import { countOpenAlerts } from '@/services/alerts/list-alerts';
import { countProposals } from '@/services/proposals/list-proposals';
import { Drawer } from './_shell/drawer';
import { Navigation, type Waiting } from './_shell/navigation';
import { SampleNotice } from './_shell/sample-notice';

/** A failure here is the page's to report, inside the frame. */
async function countWaiting(): Promise<Waiting> {
  const actor = await currentActor();
  if (!actor) return {};
  const [proposals, alerts] = await Promise.all([countProposals(actor), countOpenAlerts(actor)]);
  return { '/proposals': proposals.pending, '/alerts': alerts };
}

/** The frame only. It guards nothing: every page and action asks for the actor itself. */
export default async function DashboardLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const waiting = await countWaiting().catch(() => ({}));
  const footer = (
    <div className="flex items-center justify-between">
      <ThemeToggle />
      <form action={signOut}>
        <Button type="submit" variant="ghost" size="icon" aria-label="Sign out" title="Sign out">
          <LogOut />
        </Button>
      </form>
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
        {children}
      </main>
    </div>
  );
}
