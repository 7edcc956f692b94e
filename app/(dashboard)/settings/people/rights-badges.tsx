import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import type { Rights } from '@/core/access/person';

const BY_GROUP = <span className="font-normal">· by group</span>;

export function RightsBadges({ rights }: { rights: Rights & { admin_from_groups?: boolean } }): ReactNode {
  const { admin, admin_from_groups, teams } = rights;
  return (
    <span className="flex flex-wrap gap-1 @3xl:w-72">
      {admin && <Badge tone="accent">server admin {admin_from_groups && BY_GROUP}</Badge>}
      {teams.map(({ team, role, from_groups }) => (
        <Badge key={team} title={team}>
          <span className="max-w-36 truncate text-ink">{team}</span> <span className="font-normal">{role}</span>{' '}
          {from_groups && BY_GROUP}
        </Badge>
      ))}
      {!admin && teams.length === 0 && <Badge tone="warn">no team</Badge>}
    </span>
  );
}
