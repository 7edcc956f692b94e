'use client';

import clsx from 'clsx';
import {
  Bell,
  BookText,
  CircleDollarSign,
  Gauge,
  GitPullRequest,
  Layers,
  LayoutGrid,
  MessagesSquare,
  Plug,
  Settings,
  Split,
  TriangleAlert,
} from 'lucide-react';
import Link from 'next/link';
import { usePathname } from 'next/navigation';
import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { LinkLoading } from '@/components/ui/loading-bar';

const SECTIONS = [
  { href: '/', label: 'Overview', Icon: LayoutGrid },
  { href: '/captures', label: 'Captures', Icon: MessagesSquare },
  { href: '/failures', label: 'Failures', Icon: TriangleAlert },
  { href: '/benchmarks', label: 'Benchmarks', Icon: Gauge, also: ['/runs', '/compare'] },
  { href: '/skills', label: 'Skills', Icon: BookText },
  { href: '/routing', label: 'Routing', Icon: Split },
  { href: '/proposals', label: 'Proposals', Icon: GitPullRequest, also: ['/loops'] },
  { href: '/costs', label: 'Costs', Icon: CircleDollarSign },
  { href: '/alerts', label: 'Alerts', Icon: Bell },
  { href: '/context', label: 'Context', Icon: Layers },
  { href: '/connectors', label: 'Connectors', Icon: Plug },
  { href: '/settings', label: 'Settings', Icon: Settings },
];

/** How many things wait for the viewer, by section. */
export type Waiting = Partial<Record<string, number>>;

export function Navigation({ waiting, onNavigate }: { waiting: Waiting; onNavigate?: () => void }): ReactNode {
  const section = `/${usePathname().split('/')[1]}`;
  return (
    <nav aria-label="Main" className="flex flex-1 flex-col gap-0.5">
      {SECTIONS.map(({ href, label, Icon, also }) => {
        const current = href === section || also?.includes(section);
        return (
          <Link
            key={href}
            href={href}
            prefetch={false}
            onNavigate={onNavigate}
            aria-current={current ? 'page' : undefined}
            className={clsx(
              'flex h-9 items-center gap-2.5 rounded-md px-2 font-medium lg:h-8',
              current ? 'bg-hover' : 'text-muted hover:bg-hover/60 hover:text-ink',
            )}
          >
            <Icon className={clsx(current && 'text-accent')} />
            {label}
            {Boolean(waiting[href]) && (
              <Badge tone="accent" className="ml-auto tabular-nums">
                {waiting[href]}
                <span className="sr-only">waiting</span>
              </Badge>
            )}
            <LinkLoading />
          </Link>
        );
      })}
    </nav>
  );
}
