'use client';

import * as Primitive from 'radix-ui/switch';
import type { ComponentProps, ReactNode } from 'react';

export function Switch(props: ComponentProps<typeof Primitive.Root>): ReactNode {
  return (
    <Primitive.Root
      className="h-5 w-8.5 shrink-0 rounded-full bg-line-strong p-0.5 transition-colors disabled:opacity-50 data-[state=checked]:bg-accent"
      {...props}
    >
      <Primitive.Thumb className="block size-4 rounded-full bg-surface shadow-sm transition-transform data-[state=checked]:translate-x-3.5" />
    </Primitive.Root>
  );
}
