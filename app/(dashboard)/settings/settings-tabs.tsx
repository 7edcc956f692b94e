'use client';

import { usePathname } from 'next/navigation';
import type { ReactNode } from 'react';
import { Title } from '@/components/ui/page';
import { TextLink } from '@/components/ui/text-link';

export function SettingsTabs({ tabs }: { tabs: { href: string; label: string }[] }): ReactNode {
  const path = usePathname();
  const current = tabs.find(({ href }) => href === path);
  return (
    <nav aria-label="Settings" className="-mt-2 flex flex-wrap gap-x-5 shadow-[inset_0_-1px_var(--color-line)]">
      <Title>{current ? `${current.label} · Settings` : 'Settings'}</Title>
      {tabs.map(({ href, label }) => (
        <TextLink
          key={href}
          href={href}
          aria-current={href === path ? 'page' : undefined}
          className="flex h-9 items-center border-b-2 border-transparent font-medium text-muted -outline-offset-2 hover:text-ink aria-[current]:border-ink aria-[current]:text-ink"
        >
          {label}
        </TextLink>
      ))}
    </nav>
  );
}
