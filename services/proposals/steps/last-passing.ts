import { and, desc, eq, inArray, sql } from 'drizzle-orm';
import type { SkillVersion } from '@/core/skills/skill';
import { db } from '@/db/client';
import { runs } from '@/db/schema/runs';
import { trials } from '@/db/schema/trials';
import { hasSkills } from '@/services/runs/run-rows';
import { getSkillVersion } from '@/services/skills/get-version';
import type { StepContext } from './step-context';

const RUNS_SEARCHED = 200;
const MOST_PROMPTS = 100;

/**
 * The version of the newest run on which most trials of the `failing` prompts passed. Where no run has those prompts,
 * as for real traffic, it is that of the newest run which passed. Undefined if there is none but the skill as it is.
 */
export async function lastPassingVersion(
  { actor, run }: StepContext,
  skill: SkillVersion,
  failing: readonly string[],
): Promise<SkillVersion | undefined> {
  if (failing.length === 0) return undefined;
  const ofPrompts = and(eq(trials.run_id, runs.id), inArray(trials.prompt_id, failing.slice(0, MOST_PROMPTS)));
  const share = db()
    .select({ share: sql`avg(${trials.passed}::int)` })
    .from(trials)
    .where(ofPrompts);
  const ranWell = sql`(${runs.summary} ->> 'pass_rate')::float8 >= ${runs.min_pass_rate}`;
  const earlier = await db()
    .select({ skills: runs.skills, passed: sql<boolean | null>`coalesce((${share}) > 0.5, ${ranWell})` })
    .from(runs)
    .where(
      and(
        eq(runs.team, skill.team),
        eq(runs.status, 'complete'),
        inArray(runs.purpose, ['benchmark', 'baseline']),
        run.benchmark_id === null ? undefined : eq(runs.benchmark_id, run.benchmark_id),
        hasSkills({ name: skill.name }),
      ),
    )
    .orderBy(desc(runs.created_at))
    .limit(RUNS_SEARCHED);
  const id = earlier.find(({ passed }) => passed)?.skills.find(({ name }) => name === skill.name)?.version_id;
  return id && id !== skill.id ? getSkillVersion(actor, id) : undefined;
}
