import type { ReactNode } from 'react';
import { CodeBlock } from '@/components/text/code-block';
import { Notice } from '@/components/ui/notice';

export function ShownOnce({
  title,
  secret,
  children,
}: {
  title: string;
  secret: string;
  children?: ReactNode;
}): ReactNode {
  return (
    <>
      <Notice tone="warn" title={title}>
        {children} Only its hash is kept, so it cannot be shown again.
      </Notice>
      <CodeBlock code={secret} />
    </>
  );
}
