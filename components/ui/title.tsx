import type { ReactNode } from 'react';

/** Names the tab and its entry in the history. React moves it into the head; a page has exactly one. */
export function Title({ children }: { children: string }): ReactNode {
  return <title>{`${children} · Skillgauge`}</title>;
}
