import type { ReactNode } from 'react';
import { CodeBlock } from '@/components/text/code-block';
import { Notice } from '@/components/ui/notice';

interface ShownOnceProps {
  title: string;
  secret: string;
  children?: ReactNode;
}

export function ShownOnce({ title, secret, children }: ShownOnceProps): ReactNode {
  return (
    <>
      <Notice tone="warn" title={title}>
        {children} Only its hash is kept, so it cannot be shown again.
      </Notice>
      <CodeBlock code={secret} />
    </>
  );
}
