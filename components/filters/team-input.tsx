import { type ComponentProps, type ReactNode, useId } from 'react';
import { Input } from '@/components/ui/input';

/** Suggests the teams that exist, and takes the name of a new one. */
export function TeamInput({ teams, ...rest }: ComponentProps<'input'> & { teams: string[] }): ReactNode {
  const list = useId();
  return (
    <>
      <Input list={list} autoComplete="off" {...rest} />
      <datalist id={list}>
        {teams.map((team) => (
          <option key={team} value={team} />
        ))}
      </datalist>
    </>
  );
}
