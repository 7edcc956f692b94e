'use client';

import { createContext, type ReactNode, use } from 'react';

/** What decides which controls show. It protects nothing: every action is checked again on the server. */
export interface Access {
  admin: boolean;
  /** The teams in which the viewer is a member or an admin. */
  changeable: string[];
}

const AccessContext = createContext<Access>({ admin: false, changeable: [] });

export function AccessProvider({ access, children }: { access: Access; children: ReactNode }): ReactNode {
  return <AccessContext value={access}>{children}</AccessContext>;
}

export function useAccess(): Access {
  return use(AccessContext);
}

/** With no team, whether there is any in which they may. */
export function useMayChange(team?: string): boolean {
  const { admin, changeable } = useAccess();
  return admin || (team === undefined ? changeable.length > 0 : changeable.includes(team));
}
