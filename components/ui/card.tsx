import clsx from 'clsx';
import type { ReactNode } from 'react';
import { ButtonLink } from './button';

interface CardProps {
  title?: string;
  description?: ReactNode;
  actions?: ReactNode;
  /** A link to the whole of what the card shows a part of. */
  more?: { href: string; label: string };
  /** No padding, for a table or a list that runs from edge to edge. */
  flush?: boolean;
  className?: string;
  children: ReactNode;
}

export function Card({ title, description, actions, more, flush = false, className, children }: CardProps): ReactNode {
  return (
    <section aria-label={title} className={clsx('min-w-0 overflow-clip rounded-lg border bg-surface', className)}>
      {title && (
        <header
          className={clsx(
            'flex flex-wrap items-center justify-between gap-x-4 gap-y-2 px-4 pt-3',
            flush && 'border-b pb-3',
          )}
        >
          <div className="min-w-0 flex-1 basis-40">
            <h2 className="font-semibold wrap-anywhere">{title}</h2>
            {description && <p className="text-muted">{description}</p>}
          </div>
          {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
          {more && (
            <ButtonLink size="sm" href={more.href}>
              {more.label}
            </ButtonLink>
          )}
        </header>
      )}
      {flush ? children : <div className="p-4">{children}</div>}
    </section>
  );
}

interface EmptyStateProps {
  icon: ReactNode;
  title: string;
  /** Why there is nothing here, and what to do about it. */
  children?: ReactNode;
  action?: ReactNode;
}

export function EmptyState({ icon, title, children, action }: EmptyStateProps): ReactNode {
  return (
    <div className="mx-auto flex max-w-md flex-col items-center px-4 py-12 text-center">
      <div className="mb-3 grid size-9 place-items-center rounded-lg border bg-subtle text-muted">{icon}</div>
      <p className="font-semibold">{title}</p>
      {children && <div className="mt-1 text-balance text-muted wrap-anywhere">{children}</div>}
      {action && <div className="mt-4 flex flex-wrap justify-center gap-2">{action}</div>}
    </div>
  );
}
