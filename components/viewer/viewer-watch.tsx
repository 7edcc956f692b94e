'use client';

import { usePathname } from 'next/navigation';
import { useEffect, useEffectEvent } from 'react';
import { useRefresh } from '@/components/ui/refresh';

/** What the frame around a page was rendered for. `GET /session` tells how it stands now. */
export interface Viewer {
  user_id: string | null;
  /** The text of the notices above every page. */
  notices?: string;
}

const CHANNEL = 'skillgauge-viewer';
const SIGNED_OUT = 'signed out';

/** Whose pages this document holds, in view or in the cache from which Next answers Back. */
let shownTo: string | null = null;
let isLeaving = false;

function discardDocument(): void {
  document.documentElement.hidden = true;
  location.reload();
}

/** Has the other tabs drop their pages, and leaves this document for a new one. */
export function announceSignOut(): void {
  isLeaving = true;
  document.documentElement.hidden = true;
  new BroadcastChannel(CHANNEL).postMessage(SIGNED_OUT);
  location.assign('/sign-in');
}

/**
 * Keeps one person's pages from the next, by loading the page anew once they have signed out or somebody else has signed
 * in. A session that has merely ended leaves the page in view, with whatever was typed there, until the next navigation.
 */
export function ViewerWatch({ user_id, notices }: Viewer): null {
  const [refresh, path] = [useRefresh(), usePathname()];
  const check = useEffectEvent(async ({ keepIfEnded = false } = {}): Promise<void> => {
    if (user_id === null) return;
    const now: Viewer | null = await fetch('/session')
      .then((response) => (response.ok ? response.json() : null))
      .catch(() => null);
    if (!now || (now.user_id === null && keepIfEnded)) return;
    if (now.user_id !== user_id) discardDocument();
    // Next does not render a layout again when the page inside it changes.
    else if (notices !== undefined && now.notices !== notices) void refresh();
  });

  useEffect(() => {
    if (shownTo !== null && shownTo !== user_id) return discardDocument();
    if (shownTo !== null) void check();
    shownTo = user_id;
  }, [user_id, path]);

  useEffect(() => {
    const channel = new BroadcastChannel(CHANNEL);
    channel.onmessage = ({ data }) => {
      if (data !== user_id && !isLeaving) void check({ keepIfEnded: data !== SIGNED_OUT });
    };
    channel.postMessage(user_id);
    const listening = new AbortController();
    const options = { signal: listening.signal };
    document.addEventListener('visibilitychange', () => document.hidden || void check({ keepIfEnded: true }), options);
    // Some browsers keep a whole page for Back, whatever its headers say.
    addEventListener(
      'pagehide',
      ({ persisted }) => document.documentElement.toggleAttribute('hidden', persisted),
      options,
    );
    addEventListener('pageshow', ({ persisted }) => persisted && location.reload(), options);
    return () => {
      channel.close();
      listening.abort();
    };
  }, [user_id]);
  return null;
}
