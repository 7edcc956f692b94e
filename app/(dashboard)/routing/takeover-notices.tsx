import type { ReactNode } from 'react';
import { Disclosure } from '@/components/ui/disclosure';
import { Notice } from '@/components/ui/notice';
import type { Actor } from '@/core/access/actor';
import { formatCount } from '@/core/format/number';
import type { Method, Takeover } from '@/core/routing/routing';
import { describeTakeover } from '@/core/routing/takeovers';
import { excerpt } from '@/core/text';
import type { Scope } from '@/services/routing/benchmark-scope';
import { takeoversOf } from '@/services/routing/skill-takeovers';
import { listSkills } from '@/services/skills/list-skills';

const SHOWN = 3;

export function TakeoverNotices({ takeovers }: { takeovers: Takeover[] }): ReactNode {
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
