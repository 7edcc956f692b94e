'use client';

import type { ReactNode } from 'react';
import { SuggestFixDialog } from '@/app/(dashboard)/proposals/suggest-fix-button';
import { useMayChange } from '@/components/viewer/access';
import type { FailureGroup } from '@/core/failures/cause';

/** Renders nothing for failures in which no skill was in use. */
export function FixGroupButton({ group: { id, skill, team } }: { group: FailureGroup }): ReactNode {
  const mayChange = useMayChange(team);
  return (
    skill !== null && mayChange && <SuggestFixDialog source={{ group: id }} title={`Suggest a fix for ${skill}`} />
  );
}
