import type { ReactNode } from 'react';
import { DiffCard } from '@/components/diff/diff-card';
import { LongText } from '@/components/text/long-text';
import { ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Disclosure } from '@/components/ui/disclosure';
import type { Actor } from '@/core/access/actor';
import type { Comparison, Difference, SkillChange } from '@/core/comparisons/comparison';
import { versionName } from '@/core/comparisons/differences';
import { skillHref } from '@/core/links';
import { SIDES } from '@/core/runs/sides';
import { maskSecrets } from '@/core/secrets/mask';
import { diffSkills } from '@/core/skills/diff-skills';
import { getSkillVersion } from '@/services/skills/get-version';

async function SkillChangeCard({ actor, change }: { actor: Actor; change: SkillChange }): Promise<ReactNode> {
  const { name, baseline, candidate } = change;
  const title = `${name}: ${versionName(baseline) ?? 'none'} → ${versionName(candidate) ?? 'none'}`;
  if (!baseline?.version_id || !candidate?.version_id) {
    return (
      <Card title={title}>
        <p className="text-muted">
          {baseline && candidate
            ? 'An imported run names its skill versions without their text, so there is no diff.'
            : `Only the ${baseline ? 'baseline' : 'candidate'} had this skill.`}
        </p>
      </Card>
    );
  }
  const [old, next] = await Promise.all([
    getSkillVersion(actor, baseline.version_id),
    getSkillVersion(actor, candidate.version_id),
  ]);
  const versions = (
    <ButtonLink href={skillHref({ name, team: next.team, from: old.version, to: next.version })}>
      All versions
    </ButtonLink>
  );
  return (
    <DiffCard
      key={old.id + next.id}
      title={title}
      diff={diffSkills(old, next)}
      text={maskSecrets(next.text)}
      actions={versions}
    />
  );
}

export function SkillChanges({ actor, comparison }: { actor: Actor; comparison: Comparison }): ReactNode {
  return comparison.skills.map((change) => <SkillChangeCard key={change.name} actor={actor} change={change} />);
}

/** Any other summary already holds its two values. */
function DifferenceView({ difference }: { difference: Difference }): ReactNode {
  if (difference.kind !== 'system_prompt') return difference.summary;
  return (
    <Disclosure summary={difference.summary}>
      <div className="mt-1 grid gap-3 sm:grid-cols-2">
        {SIDES.map((side) => (
          <div key={side} className="min-w-0 rounded-md border bg-subtle px-3 py-2">
            <p className="text-xs font-medium text-muted capitalize">{side}</p>
            <LongText text={difference[side] || 'None'} />
          </div>
        ))}
      </div>
    </Disclosure>
  );
}

export function OtherDifferences({ comparison: { differences, skills } }: { comparison: Comparison }): ReactNode {
  const others = differences.filter(({ kind }) => kind !== 'skill');
  if (others.length === 0) {
    return (
      <p className="px-1 text-muted">
        No {skills.length > 0 ? 'other difference was found in the' : 'difference was found in the skills,'} agent,
        model, system prompt, tools, files or assertions.
      </p>
    );
  }
  return (
    <Card
      title={skills.length > 0 ? 'What else differed' : 'What differed'}
      description="Any of these could explain the change."
      flush
    >
      <ul className="divide-y">
        {others.map((difference) => (
          <li key={difference.summary} className="px-4 py-2 wrap-anywhere">
            <DifferenceView difference={difference} />
          </li>
        ))}
      </ul>
    </Card>
  );
}
