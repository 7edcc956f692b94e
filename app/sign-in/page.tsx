import type { Metadata } from 'next';
import { redirect } from 'next/navigation';
import type { ReactNode } from 'react';
import { isSampleData } from '@/adapters/env';
import { currentActor } from '@/app/_server/require-actor';
import { CodeBlock, InlineCode } from '@/components/text/code-block';
import { Logo } from '@/components/ui/logo';
import { Notice } from '@/components/ui/notice';

export const metadata: Metadata = { title: 'Sign in' };

export default async function SignInPage(props: { searchParams: Promise<{ link?: string }> }): Promise<ReactNode> {
  if (await currentActor()) redirect('/');
  const { link } = await props.searchParams;
  const sample = isSampleData();
  return (
    <main className="grid min-h-dvh place-items-center bg-canvas p-4">
      <div className="flex w-full max-w-sm flex-col gap-4 rounded-xl border bg-surface p-6 shadow-xs">
        <Logo />
        <h1 className="text-lg font-semibold">Sign in</h1>
        {link === 'expired' && (
          <Notice tone="bad" title="That link no longer works">
            A link lasts until its server stops, and a day at most.
          </Notice>
        )}
        <p>
          Open the sign-in link that <InlineCode>skillgauge {sample ? 'demo' : 'serve'}</InlineCode> printed in your
          terminal.
        </p>
        {sample ? (
          <p className="text-muted">This is the demo, with sample data. Start it again for a new link.</p>
        ) : (
          <div className="flex flex-col gap-2">
            <p className="text-muted">For a new link, run:</p>
            <CodeBlock code="skillgauge sign-in" />
            <p className="text-muted">
              In a clone, that is <InlineCode>npm run skillgauge sign-in</InlineCode>.
            </p>
          </div>
        )}
      </div>
    </main>
  );
}
