import { ChevronLeft } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';

/** Names the tab and its entry in the history. React moves it into the head; a page has exactly one. */
export function Title({ children }: { children: string }): ReactNode {
  return <title>{`${children} · Skillgauge`}</title>;
}

interface PageProps {
  title: string;
  /** What the browser's tab says, where the title alone would not tell. Null leaves that to a child. */
  tab?: string | null;
  description?: ReactNode;
  /** Shown beside the title. */
  badges?: ReactNode;
  actions?: ReactNode;
  /** The list that this page belongs to. */
  parent?: { href: string; label: string };
  children: ReactNode;
}

/** The frame of every page: its header, then its children in an evenly spaced column. */
export function Page({ title, tab = title, description, badges, actions, parent, children }: PageProps): ReactNode {
  return (
    <div className="mx-auto flex w-full max-w-360 flex-col gap-4 px-4 py-5 lg:px-8 lg:py-7">
      {tab && <Title>{tab}</Title>}
      <header className="mb-1 flex flex-wrap items-end justify-between gap-x-6 gap-y-3">
        <div className="min-w-0 flex-1 basis-56">
          {parent && (
            <Link href={parent.href} className="mb-1 -ml-1 inline-flex items-center gap-0.5 text-muted hover:text-ink">
              <ChevronLeft />
              {parent.label}
            </Link>
          )}
          <div className="flex flex-wrap items-center gap-x-2.5 gap-y-1">
            <h1 className="text-xl font-semibold tracking-tight wrap-anywhere">{title}</h1>
            {badges}
          </div>
          {description && <div className="mt-0.5 text-muted wrap-anywhere">{description}</div>}
        </div>
        {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
      </header>
      {children}
    </div>
  );
}
