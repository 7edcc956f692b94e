'use client';

import clsx from 'clsx';
import { X } from 'lucide-react';
import * as Primitive from 'radix-ui/dialog';
import type { ReactNode } from 'react';
import { Button } from './button';

const PLACEMENTS = {
  center: 'inset-x-4 top-[10dvh] mx-auto max-h-[80dvh] max-w-lg rounded-xl border p-5',
  left: 'inset-y-0 left-0 w-64 border-r p-4 [--enter-from:-24px_0]',
} as const;

interface DialogProps {
  title: string;
  description?: ReactNode;
  /** A button that opens it. */
  trigger?: ReactNode;
  open?: boolean;
  onOpenChange?: (open: boolean) => void;
  placement?: keyof typeof PLACEMENTS;
  children: ReactNode;
}

export function Dialog({
  title,
  description,
  trigger,
  placement = 'center',
  children,
  ...state
}: DialogProps): ReactNode {
  return (
    <Primitive.Root {...state}>
      {trigger && <Primitive.Trigger asChild>{trigger}</Primitive.Trigger>}
      <Primitive.Portal>
        <Primitive.Overlay className="fixed inset-0 z-40 bg-scrim" />
        <Primitive.Content
          {...(!description && { 'aria-describedby': undefined })}
          className={clsx(
            'fixed z-40 flex animate-enter flex-col gap-4 overflow-y-auto bg-surface shadow-xl outline-none',
            PLACEMENTS[placement],
          )}
        >
          <header className="pr-8 wrap-anywhere">
            <Primitive.Title className="text-base font-semibold">{title}</Primitive.Title>
            {description && <Primitive.Description className="mt-0.5 text-muted">{description}</Primitive.Description>}
          </header>
          {children}
          <Primitive.Close asChild>
            <Button variant="ghost" size="icon" aria-label="Close" className="absolute top-3.5 right-3.5">
              <X />
            </Button>
          </Primitive.Close>
        </Primitive.Content>
      </Primitive.Portal>
    </Primitive.Root>
  );
}

/** The last row of a dialog: a button that closes it, then its actions. */
export function DialogActions({ close = 'Cancel', children }: { close?: string; children?: ReactNode }): ReactNode {
  return (
    <div className="flex justify-end gap-2 pt-1">
      <Primitive.Close asChild>
        <Button>{close}</Button>
      </Primitive.Close>
      {children}
    </div>
  );
}
