'use client';

import { useQueryState } from 'nuqs';
import { type MouseEvent, type ReactNode, useEffect, useRef, useState } from 'react';
import { CapturePanel } from '@/app/(dashboard)/captures/_list/capture-panel';

const LINKS = 'a[href^="/captures/"]';

const idOf = (link: Element): string => link.getAttribute('href')?.split('/')[2] ?? '';

/**
 * Opens every plain link to a capture inside it in the side panel, whose arrows step through those links.
 * One listener serves them all, so that a grid of thousands stays plain HTML.
 */
export function CapturePreview({ children }: { children: ReactNode }): ReactNode {
  const [id, setId] = useQueryState('capture');
  const [neighbours, setNeighbours] = useState<Array<string | undefined>>([]);
  const root = useRef<HTMLDivElement>(null);

  useEffect(() => {
    const links = [...(root.current?.querySelectorAll<HTMLElement>(LINKS) ?? [])];
    const ids = [...new Set(links.map(idOf))];
    const place = ids.indexOf(id ?? '');
    setNeighbours(place < 0 ? [] : [ids[place - 1], ids[place + 1]]);
    const current = links.filter((link) => idOf(link) === id);
    for (const link of current) link.ariaCurrent = 'true';
    return () => {
      for (const link of current) link.ariaCurrent = null;
    };
  }, [id]);

  function open(event: MouseEvent): void {
    const link = (event.target as Element).closest(LINKS);
    if (!link || event.metaKey || event.ctrlKey || event.shiftKey) return;
    event.preventDefault();
    void setId(idOf(link), { history: id ? 'replace' : 'push' });
  }

  function close(): void {
    root.current?.querySelector<HTMLElement>(`${LINKS}[aria-current]`)?.focus();
    void setId(null);
  }

  const [onPrevious, onNext] = neighbours.map((other) => (other ? () => void setId(other) : undefined));
  return (
    <>
      <div
        ref={root}
        onClickCapture={open}
        className="[&_a[aria-current=true]]:ring-2 [&_a[aria-current=true]]:ring-accent"
      >
        {children}
      </div>
      {id && <CapturePanel id={id} onPrevious={onPrevious} onNext={onNext} onClose={close} />}
    </>
  );
}
