'use client';

import { type ReactNode, useEffect } from 'react';
import { browserZone, useClock } from '@/components/viewer/clock';
import { dependsOnZone, type RangeParams } from './range-params';

interface PinZoneProps {
  /** As the server read them. Waiting for its answer keeps this from cutting short a navigation that is under way. */
  params: Partial<RangeParams>;
  /** For a page that goes by days whatever its range. */
  daily?: boolean;
}

/** Adds the viewer's zone to an address whose rows depend on it, so that the link shows the same rows to everyone. */
export function PinZone({ params, daily }: PinZoneProps): ReactNode {
  const { zone } = useClock();
  useEffect(() => {
    const url = new URL(location.href);
    if (zone !== browserZone()) return;
    if (!url.search || url.searchParams.has('tz') || !(daily || dependsOnZone(params))) return;
    url.search += `&tz=${zone.replace('+', '%2B')}`;
    history.replaceState(null, '', url);
  }, [params, daily, zone]);
  return null;
}
