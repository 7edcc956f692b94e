'use client';

import Link from 'next/link';
import { usePathname } from 'next/navigation';
import type { ReactNode } from 'react';
import { LinkLoading } from '@/components/ui/loading-bar';
import { Title } from '@/components/ui/title';

export function SettingsTabs({ tabs }: { tabs: { href: string; label: string }[] }): ReactNode {
  const path = usePathname();
  const current = tabs.find(({ href }) => href === path);
  return (
    <nav aria-label="Settings" className="-mt-2 flex flex-wrap gap-x-5 shadow-[inset_0_-1px_var(--color-line)]">
      <Title>{current ? `${current.label} · Settings` : 'Settings'}</Title>
      {tabs.map(({ href, label }) => (
        <Link
          key={href}
          href={href}
          prefetch={false}
          aria-current={href === path ? 'page' : undefined}
          className="flex h-9 items-center border-b-2 border-transparent font-medium text-muted -outline-offset-2 hover:text-ink aria-[current]:border-ink aria-[current]:text-ink"
        >
          {label}
          <LinkLoading />
        </Link>
      ))}
    </nav>
  );
}
