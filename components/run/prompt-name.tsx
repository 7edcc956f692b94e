import type { ReactNode } from 'react';
import { isDerivedId } from '@/core/benchmarks/opening-words';

/** A prompt on one line: its id, if someone chose it, and its text. */
export function PromptName({ id, text }: { id: string; text: string }): ReactNode {
  if (isDerivedId(id, text)) return <span title={id}>{text}</span>;
  return (
    <>
      <span className="mr-1 font-medium">{id}</span> <span className="text-muted">{text}</span>
    </>
  );
}
