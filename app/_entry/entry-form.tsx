'use client';

import { type ReactNode, useActionState } from 'react';
import { Button } from '@/components/ui/button';
import { Field, Input } from '@/components/ui/input';
import { Notice } from '@/components/ui/notice';
import { PasswordField } from '@/components/ui/password-field';

/** React empties a form once it is sent, so a refusal brings back what was typed, less the password. */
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
}

/** A plain form, which also works before the page's scripts have loaded. */
export function EntryForm({ action, submit, hidden, email, askName, password }: EntryFormProps): ReactNode {
  const [refusal, send, busy] = useActionState(action, {});
  return (
    <form action={send} className="flex flex-col gap-3">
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
      {refusal.error && !busy && <Notice tone="bad">{refusal.error}</Notice>}
      <Button type="submit" variant="primary" busy={busy} className="mt-1">
        {submit}
      </Button>
    </form>
  );
}
