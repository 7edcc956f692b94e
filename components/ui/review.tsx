'use client';

import { type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import { Button } from './button';
import { DialogActions } from './dialog';
import { Notice, RetryNotice } from './notice';
import { type ActionResult, useAction } from './use-action';

interface ReviewProps<Outcome> {
  /** Without `confirm` it changes nothing, and answers with what it would do. */
  act: (confirm: boolean) => Promise<ActionResult<Outcome>>;
  describe: (outcome: Outcome) => string[];
  /** By default, it always does. */
  destroys?: (outcome: Outcome) => boolean;
  submit: string;
  onDone: (outcome: Outcome) => void;
}

/** The end of a dialog for what cannot be undone: it counts first, and only then offers to go ahead. */
export function Review<Outcome>({ act, describe, destroys, submit, onDone }: ReviewProps<Outcome>): ReactNode {
  const [planned, setPlanned] = useState<Outcome>();
  const plan = useAction(() => act(false), setPlanned);
  const change = useAction(() => act(true), onDone);
  const count = useEffectEvent(plan.run);
  useEffect(() => count(), []);

  const danger = !planned || (destroys?.(planned) ?? true);
  const [title, ...lines] = planned ? describe(planned) : ['Counting…'];
  return (
    <>
      {!plan.error && (
        <Notice tone={planned && danger ? 'warn' : 'neutral'} title={title}>
          {lines.map((line) => (
            <p key={line}>{line}</p>
          ))}
        </Notice>
      )}
      {plan.error && <RetryNotice onRetry={() => plan.run()}>{plan.error}</RetryNotice>}
      {change.error && <Notice tone="bad">{change.error}</Notice>}
      <DialogActions>
        <Button
          variant={danger ? 'danger' : 'primary'}
          disabled={!planned}
          busy={change.busy}
          onClick={() => change.run()}
        >
          {submit}
        </Button>
      </DialogActions>
    </>
  );
}
