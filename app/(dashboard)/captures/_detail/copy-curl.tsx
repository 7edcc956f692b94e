'use client';

import { SquareTerminal } from 'lucide-react';
import { type MouseEvent, type ReactNode, useState } from 'react';
import { Button } from '@/components/ui/button';
import { copyText } from '@/components/ui/copy-button';
import { curlOf } from '@/core/captures/curl';
import type { CaptureRecord, ExchangeRecord } from '@/core/records/record';

/** A button and, on a line of its own in a wrapping row, what to know before running the command. */
export function CopyCurl({ record, call }: { record: CaptureRecord; call?: ExchangeRecord }): ReactNode {
  const [said, setSaid] = useState<string>();

  async function copy({ currentTarget }: MouseEvent<HTMLElement>): Promise<void> {
    const { command, note } = curlOf(record, call);
    if (command === null) return setSaid(note);
    const which = record.calls && !call ? 'Copied the last call; Raw has the others.' : 'Copied.';
    await copyText(command, currentTarget).then(
      () => setSaid(`${which} ${note}`),
      () => setSaid('The browser refused the clipboard.'),
    );
  }

  return (
    <>
      <Button size="sm" onClick={copy} icon={<SquareTerminal />}>
        Copy as curl
      </Button>
      <p role="status" className="order-last basis-full text-xs text-muted empty:sr-only">
        {said}
      </p>
    </>
  );
}
