import type { Metadata } from 'next';
import { NuqsAdapter } from 'nuqs/adapters/next/app';
import type { ReactNode } from 'react';
import { viewerTheme, viewerZone } from '@/app/_server/viewer';
import { ClockProvider } from '@/components/viewer/time';

import './globals.css';

export const metadata: Metadata = {
  description: 'Capture what AI agents do, benchmark their skills, and test fixes before you approve them.',
};

export default async function RootLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  return (
    <html lang="en" data-theme={await viewerTheme()}>
      <body>
        <NuqsAdapter>
          <ClockProvider zone={await viewerZone()} now={Date.now()}>
            {children}
          </ClockProvider>
        </NuqsAdapter>
      </body>
    </html>
  );
}
