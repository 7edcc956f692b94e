'use client';

import { Eye, EyeOff } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { PASSWORD_LENGTH } from '@/core/limits';
import { Button } from './button';
import { Field, Input } from './input';

interface PasswordFieldProps {
  label: string;
  name: string;
  kind: 'current' | 'new';
}

/** It can be shown, in place of being typed twice. */
export function PasswordField({ label, name, kind }: PasswordFieldProps): ReactNode {
  const [shown, setShown] = useState(false);
  const isNew = kind === 'new';
  return (
    <div className="relative">
      <Field label={label} hint={isNew && `At least ${PASSWORD_LENGTH.min} characters. A few words will do.`}>
        <Input
          name={name}
          type={shown ? 'text' : 'password'}
          autoComplete={`${kind}-password`}
          spellCheck={false}
          required
          minLength={isNew ? PASSWORD_LENGTH.min : undefined}
          className="pr-9"
        />
      </Field>
      <Button
        variant="ghost"
        size="icon"
        aria-label="Show what you typed"
        aria-pressed={shown}
        onClick={() => setShown(!shown)}
        className="absolute top-5.5 right-0.5"
      >
        {shown ? <EyeOff /> : <Eye />}
      </Button>
    </div>
  );
}
