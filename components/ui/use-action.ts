import { useState, useTransition } from 'react';

/** What a server action answers. Next hides the message of a thrown error in production, so refusals travel as values. */
export type ActionResult<Value> = { value: Value; error?: undefined } | { error: string };

export interface Action<Args extends unknown[]> {
  run: (...args: Args) => void;
  busy: boolean;
  error: string | undefined;
}

export function useAction<Args extends unknown[], Value>(
  action: (...args: Args) => Promise<ActionResult<Value>>,
  onDone?: (value: Value) => void,
): Action<Args> {
  const [busy, start] = useTransition();
  const [error, setError] = useState<string>();
  const run = (...args: Args): void =>
    start(async () => {
      const result = await action(...args);
      setError(result.error);
      if (result.error === undefined) onDone?.(result.value);
    });
  return { run, busy, error };
}
