import type { ReactNode } from 'react';
import { TextLink } from '@/components/ui/text-link';

/** A figure that opens what is behind it, and looks like a link only when pointed at. */
export function FigureLink({ href, children }: { href: string; children: ReactNode }): ReactNode {
  return (
    <TextLink href={href} className="underline-offset-4 hover:underline">
      {children}
    </TextLink>
  );
}
