import Link from 'next/link';
import type { ComponentProps, ReactNode } from 'react';
import { LinkLoading } from './loading-bar';

export function TextLink({ className = 'link', children, ...rest }: ComponentProps<typeof Link>): ReactNode {
  return (
    <Link prefetch={false} className={className} {...rest}>
      {children}
      <LinkLoading />
    </Link>
  );
}
