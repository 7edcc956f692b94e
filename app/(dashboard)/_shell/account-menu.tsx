import { LogOut } from 'lucide-react';
import type { ReactNode } from 'react';
import { SignOutForm } from '@/app/_entry/sign-out-form';
import { Button } from '@/components/ui/button';
import { TextLink } from '@/components/ui/text-link';
import type { Actor } from '@/core/access/actor';

function standing({ admin, team, roles }: Actor): string {
  const others = Object.keys(roles).length - 1;
  if (admin) return 'server admin';
  return others < 0 ? 'no team' : `${roles[team]} of ${team}${others > 0 ? ` +${others}` : ''}`;
}

export function AccountMenu({ actor }: { actor: Actor }): ReactNode {
  return (
    <div className="flex flex-wrap items-center gap-1">
      <TextLink
        href="/settings/account"
        title="Your account"
        className="min-w-0 flex-1 rounded-md px-2 py-1 hover:bg-hover/60"
      >
        <span className="block truncate font-medium">{actor.name}</span>
        <span className="block truncate text-xs text-muted">{standing(actor)}</span>
      </TextLink>
      <SignOutForm>
        <Button type="submit" variant="ghost" size="icon" aria-label="Sign out" title="Sign out">
          <LogOut />
        </Button>
      </SignOutForm>
    </div>
  );
}
