'use client';

import type { ReactNode, SubmitEvent } from 'react';
import { signOut } from '@/app/_server/sign-out';
import { useAction } from '@/components/ui/use-action';

/** Goes in a row that wraps, where its error takes a line of its own. It also works before scripts have loaded. */
export function SignOutForm({ children }: { children: ReactNode }): ReactNode {
  const { run, error } = useAction(signOut, undefined, { signedIn: false });
  function send(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    run();
  }
  return (
    <form action={signOut} onSubmit={send} className="contents">
      {children}
      {error && (
        <p role="alert" className="basis-full px-2 text-xs text-bad">
          {error}
        </p>
      )}
    </form>
  );
}
