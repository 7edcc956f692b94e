import { unstable_isUnrecognizedActionError, unstable_rethrow } from 'next/navigation';
import { type ReactElement, type ReactNode, useState, useTransition } from 'react';
import { describeProblems, type FieldProblem } from '@/core/field-problems';
import { asObject } from '@/core/json';
import { findOutage, OUTAGES, type Outage } from './connection';

/** What a server action answers. Next hides the message of a thrown error in production, so refusals travel as values. */
export type ActionResult<Value> = { value: Value; error?: undefined } | { error: string; problems?: FieldProblem[] };

export interface Action<Args extends unknown[]> {
  run: (...args: Args) => void;
  busy: boolean;
  /** Why the last try failed. Whoever calls `run` shows this. */
  error: ReactNode;
}

export function SignInAgain(): ReactNode {
  return (
    <>
      <a href="/sign-in" target="_blank" rel="noopener" className="link underline">
        Sign in
      </a>{' '}
      in a new tab, then carry on here.
    </>
  );
}

function describeOutage(outage: Outage): ReactElement {
  return (
    <>
      {OUTAGES[outage]}, so nothing was sent. {outage === 'signed out' ? <SignInAgain /> : 'Try again when it is back.'}
    </>
  );
}

function describeFailure(error: unknown): string {
  if (unstable_isUnrecognizedActionError(error)) {
    return 'Skillgauge was updated after this page was opened. Copy what you typed, and reload the page.';
  }
  const { digest } = asObject(error);
  if (digest) return `Something went wrong. The server’s log has the cause, under ${digest}.`;
  return 'The connection broke before the server answered, so this may or may not have been done.';
}

/** The words beside the field of that name, in the open dialog or else on the page. */
function labelOf(name: string): string | undefined {
  const scope = document.querySelector('[role=dialog]') ?? document;
  const field = scope.querySelector<HTMLInputElement>(`[name="${CSS.escape(name)}"]`);
  return field?.ariaLabel ?? field?.labels?.[0]?.querySelector('span')?.textContent;
}

interface CallOptions {
  /** False for an action that needs no session. */
  signedIn?: boolean;
}

export type Answer<Value> = { value: Value; error?: undefined } | { error: NonNullable<ReactNode> };

/** The one way to call a server action. Whatever goes wrong comes back as `error`, and the page stays as it is. */
export async function callAction<Value>(
  action: () => Promise<ActionResult<Value>>,
  options?: CallOptions,
): Promise<Answer<Value>> {
  // Asked first, since an action without a session is answered with the sign-in page.
  const outage = await findOutage(options);
  if (outage) return { error: describeOutage(outage) };
  try {
    const result = await action();
    if (result.error === undefined || !result.problems) return result;
    return { error: describeProblems(result.problems, labelOf) };
  } catch (thrown) {
    // A redirect is thrown too.
    unstable_rethrow(thrown);
    return { error: describeFailure(thrown) };
  }
}

export function useAction<Args extends unknown[], Value>(
  action: (...args: Args) => Promise<ActionResult<Value>>,
  onDone?: (value: Value) => void,
  options?: CallOptions,
): Action<Args> {
  const [busy, start] = useTransition();
  const [error, setError] = useState<ReactNode>();

  function run(...args: Args): void {
    setError(undefined);
    start(async () => {
      const answer = await callAction(() => action(...args), options);
      if (answer.error === undefined) onDone?.(answer.value);
      else setError(answer.error);
    });
  }
  return { run, busy, error };
}
