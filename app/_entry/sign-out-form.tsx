'use client';

import type { ReactNode } from 'react';
import { onFields } from '@/components/ui/input';
import { type ActionResult, useAction } from '@/components/ui/use-action';
import { announceSignOut } from '@/components/viewer/viewer-watch';

async function signOut(): Promise<ActionResult<null>> {
  const { type } = await fetch('/sign-out', { method: 'POST', redirect: 'manual' });
  if (type !== 'opaqueredirect') return { error: 'You could not be signed out. Try again.' };
  announceSignOut();
  return { value: null };
}

/** Goes in a row that wraps, where its error takes a line of its own. It also works before scripts have loaded. */
export function SignOutForm({ children }: { children: ReactNode }): ReactNode {
  const { run, error } = useAction(signOut, undefined, { signedIn: false });

  return (
    <form method="post" action="/sign-out" onSubmit={onFields(() => run())} className="contents">
      {children}
      {error && (
        <p role="alert" className="basis-full px-2 text-xs text-bad">
          {error}
        </p>
      )}
    </form>
  );
}
