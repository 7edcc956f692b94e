import clsx from 'clsx';
import { ArrowUp, Pause, Radio } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { plural } from '@/core/format/number';
import type { LiveTail } from './use-live-tail';

export function LiveButton({ live, onChange }: { live: boolean; onChange: (live: boolean) => void }): ReactNode {
  return (
    <Button
      aria-pressed={live}
      title={live ? 'Stop following new captures' : 'Show captures as they arrive'}
      onClick={() => onChange(!live)}
      className={clsx(live && 'border-accent! bg-accent-soft! text-accent')}
    >
      {live ? <Pause /> : <Radio />}
      Live
    </Button>
  );
}

/** It floats over the table and takes no room, since its whole point is that no row moves. */
export function LiveStatus({ tail: { waiting, error }, onShow }: { tail: LiveTail; onShow: () => void }): ReactNode {
  return (
    <div role="status" className="sticky top-14 z-10 -mb-4 h-0 pl-4 sm:pl-24 lg:top-2">
      {error ? (
        <p className="mr-4 w-fit translate-y-1 rounded-md bg-warn-soft px-2.5 py-1 text-xs font-medium text-warn shadow-lg">
          {error} The live tail keeps trying.
        </p>
      ) : (
        waiting > 0 && (
          <Button variant="primary" size="sm" className="mt-0.5" onClick={onShow} icon={<ArrowUp />}>
            Show {Number.isFinite(waiting) ? plural(waiting, 'new capture') : 'the newest captures'}
          </Button>
        )
      )}
    </div>
  );
}
