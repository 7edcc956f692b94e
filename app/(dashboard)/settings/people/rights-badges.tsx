import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import type { Rights } from '@/core/access/person';

export function RightsBadges({ rights: { admin, teams } }: { rights: Rights }): ReactNode {
  return (
    <span className="flex flex-wrap gap-1 @3xl:w-72">
      {admin && <Badge tone="accent">server admin</Badge>}
      {teams.map(({ team, role }) => (
        <Badge key={team} title={team}>
          <span className="max-w-36 truncate text-ink">{team}</span> <span className="font-normal">{role}</span>
        </Badge>
      ))}
      {!admin && teams.length === 0 && <Badge tone="warn">no team</Badge>}
    </span>
  );
}
