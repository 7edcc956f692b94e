'use client';

import { type ReactNode, type SubmitEvent, useActionState, useState } from 'react';
import { Button } from '@/components/ui/button';
import { Field, Input } from '@/components/ui/input';
import { Notice } from '@/components/ui/notice';
import { PasswordField } from '@/components/ui/password-field';
import { useAction } from '@/components/ui/use-action';

/** Without scripts the page is loaded afresh, so a refusal brings back what was typed, less the password. */
export interface Refusal {
  error?: string;
  email?: string;
  name?: string;
}

interface EntryFormProps {
  action: (previous: Refusal, form: FormData) => Promise<Refusal>;
  submit: string;
  hidden: Record<string, string>;
  /** The address that a link was made for. It is shown, so that a password manager files the password under it. */
  email?: string;
  askName?: boolean;
  password: 'current' | 'new';
  /** Single sign-on is offered above it. */
  secondary?: boolean;
}

/** A plain form, which also works before the page's scripts have loaded. */
export function EntryForm({ action, submit, hidden, email, askName, password, secondary }: EntryFormProps): ReactNode {
  const [refusal, post] = useActionState(action, {});
  const [isScripted, setScripted] = useState(false);
  const { run, busy, error } = useAction(
    async (form: FormData) => ({ error: (await action({}, form)).error ?? '' }),
    undefined,
    { signedIn: false },
  );
  function send(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    setScripted(true);
    run(new FormData(event.currentTarget));
  }
  const shown = isScripted ? error : refusal.error;
  return (
    <form action={post} onSubmit={send} className="flex flex-col gap-3">
      {Object.entries(hidden).map(([name, value]) => (
        <input key={name} type="hidden" name={name} value={value} />
      ))}
      <Field label="Email">
        <Input
          name="email"
          type="email"
          autoComplete="username"
          required
          readOnly={email !== undefined}
          defaultValue={email ?? refusal.email}
          className="read-only:bg-subtle read-only:text-muted"
        />
      </Field>
      {askName && (
        <Field label="Your name" hint="Shown beside your approvals and notes.">
          <Input name="name" autoComplete="name" required maxLength={200} defaultValue={refusal.name} />
        </Field>
      )}
      <PasswordField label="Password" name="password" kind={password} />
      {shown && <Notice tone="bad">{shown}</Notice>}
      <Button type="submit" variant={secondary ? 'secondary' : 'primary'} busy={busy} className="mt-1">
        {submit}
      </Button>
    </form>
  );
}
