'use client';

import { ChevronDown, ChevronUp, Maximize2, X } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent, useRef } from 'react';
import { CaptureLoader } from '@/app/(dashboard)/captures/_detail/capture-loader';
import { Button, ButtonLink } from '@/components/ui/button';
import { CopyButton } from '@/components/ui/copy-button';
import type { CaptureDetail } from '@/core/captures/views';
import { captureHref } from '@/core/links';

interface CapturePanelProps {
  id: string;
  onPrevious: (() => void) | undefined;
  onNext: (() => void) | undefined;
  onClose: () => void;
  onLoad?: (capture: CaptureDetail) => void;
}

function selectedRowLink(): HTMLElement | null {
  return document.querySelector('tr[aria-current] [data-row-link]');
}

/** Keys belong to whatever is being typed in, and to a dialog that is open over the panel. */
function isTaken(event: KeyboardEvent): boolean {
  if (event.defaultPrevented || event.metaKey || event.ctrlKey || event.altKey) return true;
  return event.target instanceof Element && event.target.closest('input, select, textarea, [role=dialog]') !== null;
}

/** Not modal: the list beside it stays in use. */
export function CapturePanel({ id, onPrevious, onNext, onClose, onLoad }: CapturePanelProps): ReactNode {
  const body = useRef<HTMLDivElement>(null);
  const page = captureHref(encodeURIComponent(id));

  function close(): void {
    selectedRowLink()?.focus();
    onClose();
  }

  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const moves = { j: onNext, ArrowDown: onNext, k: onPrevious, ArrowUp: onPrevious, Escape: close };
    if (!(event.key in moves) || isTaken(event)) return;
    event.preventDefault();
    moves[event.key as keyof typeof moves]?.();
  });

  useEffect(() => {
    const listener = (event: KeyboardEvent): void => onKey(event);
    window.addEventListener('keydown', listener);
    return () => window.removeEventListener('keydown', listener);
  }, []);

  // Each capture is read from its top, with its row in view.
  useEffect(() => {
    body.current?.focus();
    body.current?.scrollTo(0, 0);
    selectedRowLink()?.scrollIntoView({ block: 'nearest' });
  }, [id]);

  return (
    <section
      aria-label="Capture"
      className="fixed inset-y-0 right-0 z-30 flex w-full animate-enter flex-col bg-surface shadow-2xl [--enter-from:24px_0] md:w-[clamp(38rem,52vw,54rem)] md:border-l"
    >
      <div className="flex h-12 shrink-0 items-center gap-1 border-b px-3 md:px-4">
        <Button size="icon" aria-label="Previous capture" disabled={!onPrevious} onClick={onPrevious}>
          <ChevronUp />
        </Button>
        <Button size="icon" aria-label="Next capture" disabled={!onNext} onClick={onNext}>
          <ChevronDown />
        </Button>
        <p className="ml-2 text-xs text-muted max-md:hidden">↑ ↓ to move, Esc to close</p>
        <span className="flex-1" />
        <CopyButton label="Copy a link to this capture" text={() => window.location.origin + page} />
        <ButtonLink href={page} variant="ghost" size="icon" aria-label="Open as a page" title="Open as a page">
          <Maximize2 className="size-3.5" />
        </ButtonLink>
        <Button variant="ghost" size="icon" aria-label="Close" onClick={close}>
          <X />
        </Button>
      </div>
      <div ref={body} tabIndex={-1} className="flex-1 overflow-y-auto overscroll-contain p-4 outline-none md:p-5">
        <CaptureLoader id={id} titled onLoad={onLoad} />
      </div>
    </section>
  );
}
