import type { ReactNode } from 'react';
import { currentActor } from '@/app/_server/require-actor';
import { Page } from '@/components/ui/page';
import type { Actor } from '@/core/access/actor';
import { mayAnywhere } from '@/services/authorize';
import { SettingsTabs } from './settings-tabs';

const anyone = (): boolean => true;
const teamAdmins = (actor: Actor): boolean => mayAnywhere(actor, 'administer');

const TABS: { href: string; label: string; shownTo: (actor: Actor) => boolean }[] = [
  { href: '/settings', label: 'General', shownTo: (actor) => mayAnywhere(actor, 'read') },
  { href: '/settings/people', label: 'People', shownTo: teamAdmins },
  { href: '/settings/keys', label: 'API keys', shownTo: teamAdmins },
  { href: '/settings/data', label: 'Data', shownTo: teamAdmins },
  { href: '/settings/audit', label: 'Audit log', shownTo: teamAdmins },
  { href: '/settings/system', label: 'System', shownTo: (actor) => actor.admin },
  { href: '/settings/account', label: 'Your account', shownTo: anyone },
];

/** The heading and the tabs, under which a page puts its cards. It guards nothing. */
export default async function SettingsLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const actor = await currentActor();
  const tabs = TABS.filter(({ shownTo }) => actor && shownTo(actor)).map(({ href, label }) => ({ href, label }));
  return (
    <Page title="Settings" tab={null}>
      <div className="flex max-w-5xl flex-col gap-5">
        <SettingsTabs tabs={tabs} />
        {children}
      </div>
    </Page>
  );
}
