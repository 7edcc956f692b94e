import type { ReactNode } from 'react';
import { publicUrl } from '@/adapters/env';
import { buttonClass } from '@/components/ui/button';
import { START_PATH } from '@/core/access/oidc-settings';

interface SingleSignOnLinkProps {
  query: Record<string, string>;
  variant?: 'primary' | 'secondary';
  children: ReactNode;
}

/** It names the public address, since the provider sends the browser back there, and the cookie must be found again. */
export function SingleSignOnLink({ query, variant = 'primary', children }: SingleSignOnLinkProps): ReactNode {
  return (
    <a href={`${publicUrl()}${START_PATH}?${new URLSearchParams(query)}`} className={buttonClass({ variant })}>
      {children}
    </a>
  );
}

/** Between single sign-on and the form for a password. */
export function OrWithPassword(): ReactNode {
  return (
    <p className="flex items-center gap-3 text-xs text-muted before:flex-1 before:border-t before:border-line after:flex-1 after:border-t after:border-line">
      or with a password
    </p>
  );
}
