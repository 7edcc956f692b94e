'use client';

import { type ChangeEventHandler, type ReactNode, useId } from 'react';
import { Input, Select } from '@/components/ui/input';
import { useAccess } from '@/components/viewer/access';

interface TeamInputProps {
  teams: string[];
  name?: string;
  value?: string;
  defaultValue?: string;
  placeholder?: string;
  required?: boolean;
  className?: string;
  'aria-label'?: string;
  onChange?: ChangeEventHandler<HTMLInputElement | HTMLSelectElement>;
}

/** A choice among these teams. A server admin may also type the name of a new one. */
export function TeamInput({ teams, placeholder, ...rest }: TeamInputProps): ReactNode {
  const list = useId();
  if (!useAccess().admin) return <Select options={teams} {...rest} />;
  return (
    <>
      <Input list={list} autoComplete="off" placeholder={placeholder} {...rest} />
      <datalist id={list}>
        {teams.map((team) => (
          <option key={team} value={team} />
        ))}
      </datalist>
    </>
  );
}
