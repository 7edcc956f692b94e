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
  type LucideIcon,
  Menu,
  MessageCircleMore,
  MessagesSquare,
  Plug,
  Settings,
  Split,
  TriangleAlert,
} from 'lucide-react';
import { usePathname } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { TextLink } from '@/components/ui/text-link';

interface Section {
  href: string;
  label: string;
  Icon: LucideIcon;
  /** Other pages that count as this section. */
  also?: string[];
}

const GROUPS: { title?: string; sections: Section[] }[] = [
  { sections: [{ href: '/', label: 'Overview', Icon: LayoutGrid }] },
  {
    title: 'Traffic',
    sections: [
      { href: '/sessions', label: 'Sessions', Icon: MessageCircleMore },
      { href: '/captures', label: 'Captures', Icon: MessagesSquare },
      { href: '/failures', label: 'Failures', Icon: TriangleAlert },
      { href: '/costs', label: 'Costs', Icon: CircleDollarSign },
      { href: '/context', label: 'Context', Icon: Layers },
    ],
  },
  {
    title: 'Quality',
    sections: [
      { href: '/benchmarks', label: 'Benchmarks', Icon: Gauge, also: ['/runs', '/compare'] },
      { href: '/proposals', label: 'Proposals', Icon: GitPullRequest, also: ['/loops'] },
    ],
  },
  {
    title: 'Library',
    sections: [
      { href: '/skills', label: 'Skills', Icon: BookText },
      { href: '/routing', label: 'Routing', Icon: Split },
      { href: '/connectors', label: 'Connectors', Icon: Plug },
    ],
  },
  {
    sections: [
      { href: '/alerts', label: 'Alerts', Icon: Bell },
      { href: '/settings', label: 'Settings', Icon: Settings },
    ],
  },
];

/** How many things wait for the viewer, by section. */
export type Waiting = Partial<Record<string, number>>;

export function Navigation({ waiting, onNavigate }: { waiting: Waiting; onNavigate?: () => void }): ReactNode {
  const section = `/${usePathname().split('/')[1]}`;
  function link({ href, label, Icon, also }: Section): ReactNode {
    const current = href === section || also?.includes(section);
    return (
      <TextLink
        key={href}
        href={href}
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
      </TextLink>
    );
  }
  return (
    <nav aria-label="Main" className="-m-1 flex flex-1 flex-col gap-3 overflow-y-auto p-1">
      {GROUPS.map(({ title, sections }) => (
        <div key={sections[0]?.href} className="flex flex-col gap-0.5 last:mt-auto">
          {title && <p className="px-2 py-0.5 text-[11px] tracking-wide text-muted uppercase">{title}</p>}
          {sections.map(link)}
        </div>
      ))}
    </nav>
  );
}

/** The sidebar of a narrow window. */
export function Drawer({ waiting, footer }: { waiting: Waiting; footer: ReactNode }): ReactNode {
  const [open, setOpen] = useState(false);
  const trigger = (
    <Button variant="ghost" size="icon" aria-label="Open the menu">
      <Menu />
    </Button>
  );
  return (
    <Dialog title="Skillgauge" placement="left" trigger={trigger} open={open} onOpenChange={setOpen}>
      <Navigation waiting={waiting} onNavigate={() => setOpen(false)} />
      {footer}
    </Dialog>
  );
}
