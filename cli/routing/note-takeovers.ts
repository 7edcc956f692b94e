import { note } from '@/cli/output';
import { LOCAL_ACTOR } from '@/core/access/actor';
import type { Takeover } from '@/core/routing/routing';
import { describeTakeover } from '@/core/routing/takeovers';
import { excerpt } from '@/core/text';
import { type SkillChange, takeoversBy } from '@/services/routing/skill-takeovers';

const SHOWN = 10;

/** Warns of the prompts that new or reworded skills draw away from others. */
export async function noteTakeovers(changes: readonly SkillChange[], team?: string): Promise<Takeover[]> {
  const takeovers = await takeoversBy(LOCAL_ACTOR, changes, team);
  for (const takeover of takeovers.slice(0, SHOWN))
    note(`Routing: ${describeTakeover(takeover)}, such as "${excerpt(takeover.prompts[0] ?? '', 80)}"`);
  if (takeovers.length > SHOWN) note(`Routing: and ${takeovers.length - SHOWN} more; --json lists them all.`);
  return takeovers;
}
