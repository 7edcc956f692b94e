import type { ReactNode } from 'react';
import { InlineCode } from '@/components/text/code-block';
import { Notice } from '@/components/ui/notice';
import { getHealth } from '@/services/system/health';

/** Show it while something waits for the workers. It renders nothing while one is taking jobs. */
export async function WorkerNotice(): Promise<ReactNode> {
  if ((await getHealth()).worker === 'ok') return null;
  return (
    <Notice tone="warn" title="No worker is running">
      This waits in the queue until one starts. Start one with <InlineCode>skillgauge worker</InlineCode>, or use{' '}
      <InlineCode>skillgauge serve</InlineCode>, which has its own.
    </Notice>
  );
}
