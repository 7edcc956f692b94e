import type { ReactNode } from 'react';
import { Card } from '@/components/ui/card';
import { Disclosure } from '@/components/ui/disclosure';
import { Notice } from '@/components/ui/notice';
import type { Actor } from '@/core/access/actor';
import { formatCount } from '@/core/format/number';
import { routingHref } from '@/core/links';
import { checkRouting } from '@/core/routing/check-routing';
import type { Method, Takeover } from '@/core/routing/routing';
import { describeTakeover } from '@/core/routing/takeovers';
import { excerpt } from '@/core/text';
import type { Scope } from '@/services/routing/benchmark-scope';
import { libraryScope } from '@/services/routing/library-scope';
import { takeoversOf } from '@/services/routing/skill-takeovers';
import { listSkills } from '@/services/skills/list-skills';
import { ConflictList } from './conflict-list';

const SHOWN = 3;

function TakeoverNotices({ takeovers }: { takeovers: Takeover[] }): ReactNode {
  const notices = takeovers.map((takeover) => (
    <Notice key={describeTakeover(takeover)} tone="warn" title={describeTakeover(takeover)}>
      With its present description, it draws “{excerpt(takeover.prompts[0] ?? '', 100)}”
    </Notice>
  ));
  return (
    <>
      {notices.slice(0, SHOWN)}
      {notices.length > SHOWN && (
        <Disclosure summary={`${formatCount(notices.length - SHOWN)} more like these`}>
          <div className="mt-2 flex flex-col gap-2">{notices.slice(SHOWN)}</div>
        </Disclosure>
      )}
    </>
  );
}

interface RecentTakeoversProps {
  actor: Actor;
  scope: Scope;
  method: Method;
}

/** For the skills that changed last. */
export async function RecentTakeovers({ actor, scope, method }: RecentTakeoversProps): Promise<ReactNode> {
  const routed = new Set(scope.candidates.map(({ name }) => name));
  const skills = (await listSkills(actor, { team: scope.team })).filter(({ name }) => routed.has(name));
  const newest = skills.sort((a, b) => b.created_at.localeCompare(a.created_at)).slice(0, SHOWN);
  const takeovers = await Promise.all(newest.map(({ name }) => takeoversOf(actor, scope, name, method)));
  return <TakeoverNotices takeovers={takeovers.flat()} />;
}

interface SkillRoutingProps {
  actor: Actor;
  team: string;
  name: string;
}

/** What one skill takes from the rest of its team's library, and what it collides with. */
export async function SkillRouting({ actor, team, name }: SkillRoutingProps): Promise<ReactNode> {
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
