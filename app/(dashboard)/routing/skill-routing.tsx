import type { ReactNode } from 'react';
import { Card } from '@/components/ui/card';
import type { Actor } from '@/core/access/actor';
import { routingHref } from '@/core/links';
import { checkRouting } from '@/core/routing/check-routing';
import { libraryScope } from '@/services/routing/library-scope';
import { takeoversOf } from '@/services/routing/skill-takeovers';
import { ConflictList } from './conflict-list';
import { TakeoverNotices } from './takeover-notices';

/** What one skill takes from the rest of its team's library, and what it collides with. */
export async function SkillRouting({
  actor,
  team,
  name,
}: {
  actor: Actor;
  team: string;
  name: string;
}): Promise<ReactNode> {
  const scope = await libraryScope(actor, team);
  if (scope.candidates.length < 2 || !scope.candidates.some((skill) => skill.name === name)) return null;
  const takeovers = await takeoversOf(actor, scope, name);
  const { pairs } = checkRouting(scope.candidates, scope.probes);
  const conflicts = pairs.filter(({ a, b, conflict }) => conflict && (a === name || b === name));
  return (
    <Card title="Routing" more={{ href: routingHref({ team }), label: 'Library routing' }} flush>
      {takeovers.length > 0 && (
        <div className="flex flex-col gap-2 p-4">
          <TakeoverNotices takeovers={takeovers} />
        </div>
      )}
      <ConflictList actor={actor} team={team} pairs={conflicts} />
      {takeovers.length + conflicts.length === 0 && (
        <p className="p-4 text-muted">It takes no known prompt from another skill, and collides with none.</p>
      )}
    </Card>
  );
}
