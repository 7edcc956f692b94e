import type { ReactNode } from 'react';
import { InlineCode } from './code-block';

/** Shows what is in backticks as code. Any other Markdown stays as typed, so that a model's text makes no link. */
export function withCode(text: string): ReactNode[] {
  return [...text.matchAll(/`([^`\n]+)`|[^`]+|`/g)].map(({ 0: whole, 1: code, index }) =>
    code ? <InlineCode key={index}>{code}</InlineCode> : whole,
  );
}
