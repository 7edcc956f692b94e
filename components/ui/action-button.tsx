'use client';

import type { ComponentProps, ReactNode } from 'react';
import { Button } from './button';
import { type ActionResult, useAction } from './use-action';

type ActionButtonProps = ComponentProps<typeof Button> & { action: () => Promise<ActionResult<unknown>> };

/** Runs a server action at a click, with no questions, and shows a refusal beside itself. */
export function ActionButton({ action, ...button }: ActionButtonProps): ReactNode {
  const { run, busy, error } = useAction(action);
  return (
    <>
      <Button {...button} busy={busy} onClick={() => run()} />
      {error && (
        <span role="alert" className="max-w-80 text-xs whitespace-normal text-bad">
          {error}
        </span>
      )}
    </>
  );
}
