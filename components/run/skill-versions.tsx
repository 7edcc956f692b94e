import type { ReactNode } from 'react';
import { TextLink } from '@/components/ui/text-link';
import { skillHref } from '@/core/links';
import type { RunListing } from '@/core/runs/run';

/** A run's skills, each linked to its version where the team has it. */
export function SkillVersions({ run: { skills, team } }: { run: Pick<RunListing, 'skills' | 'team'> }): ReactNode {
  if (skills.length === 0) return <span className="text-muted">No skills</span>;
  return (
    <span className="inline-flex flex-wrap gap-x-3">
      {skills.map(({ name, version, version_id }) => {
        if (version === null) return <span key={name}>{version_id ? `${name} (proposed)` : name}</span>;
        const label = `${name} v${version}`;
        return version_id === null ? (
          <span key={label}>{label}</span>
        ) : (
          <TextLink key={label} href={skillHref({ name, team, to: version })}>
            {label}
          </TextLink>
        );
      })}
    </span>
  );
}
