import type { ReactNode } from 'react';
import { ShownOnce } from '@/app/(dashboard)/settings/shown-once';
import { Time } from '@/components/viewer/time';
import { isLocalUrl } from '@/core/loopback';
import type { IssuedLink } from '@/services/people/account-links';

export function linkOutcome({ url, email, expires_at }: IssuedLink): ReactNode {
  return (
    <>
      <ShownOnce title={`Send this link to ${email}`} secret={url}>
        It works once, for whoever opens it, until <Time value={expires_at} full />.
      </ShownOnce>
      {isLocalUrl(url) && (
        <p className="text-xs text-muted">
          This address opens only on the server’s own machine. For other people, start the server with SKILLGAUGE_URL
          set to the address that they use.
        </p>
      )}
    </>
  );
}
