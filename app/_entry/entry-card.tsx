import { createLoader, parseAsString } from 'nuqs/server';
import type { ReactNode } from 'react';
import { ButtonLink } from '@/components/ui/button';
import { Logo } from '@/components/ui/logo';
import { Title } from '@/components/ui/page';

const text = parseAsString.withDefault('');

export const loadEntryParams = createLoader({ token: text, next: text, link: text, refused: text });

/** The frame of the pages that come before the dashboard. */
export function EntryCard({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <main className="grid min-h-dvh place-items-center bg-canvas p-4">
      <div className="flex w-full max-w-sm min-w-0 flex-col gap-4 rounded-xl border bg-surface p-6 wrap-anywhere shadow-xs">
        <Title>{title}</Title>
        <Logo />
        <h1 className="text-lg font-semibold">{title}</h1>
        {children}
      </div>
    </main>
  );
}

export function InvalidLink({ reason }: { reason: string }): ReactNode {
  return (
    <EntryCard title="That link no longer works">
      <p>{reason}</p>
      <ButtonLink href="/sign-in">Go to sign-in</ButtonLink>
    </EntryCard>
  );
}
