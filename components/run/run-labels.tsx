import { LoaderCircle } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { TextLink } from '@/components/ui/text-link';
import { isDerivedId } from '@/core/benchmarks/opening-words';
import { skillHref } from '@/core/links';
import { isActive, type RunListing } from '@/core/runs/run';
import { standingOf } from '@/core/runs/run-findings';

export function RunStatus({ run }: { run: RunListing }): ReactNode {
  if (isActive(run.status)) {
    return (
      <Badge tone="accent" icon={<LoaderCircle className="animate-spin" />}>
        {run.status === 'queued' ? 'Queued' : 'Running'}
      </Badge>
    );
  }
  if (run.status !== 'complete') {
    return (
      <Badge tone="warn" icon title={standingOf(run)}>
        {run.status === 'cancelled' ? 'Cancelled' : 'Incomplete'}
      </Badge>
    );
  }
  return (
    <Badge tone={run.passed ? 'good' : 'bad'} icon title={standingOf(run)}>
      {run.passed ? 'Passing' : 'Failing'}
    </Badge>
  );
}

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

/** A prompt on one line: its id, if someone chose it, and its text. */
export function PromptName({ id, text }: { id: string; text: string }): ReactNode {
  if (isDerivedId(id, text)) return <span title={id}>{text}</span>;
  return (
    <>
      <span className="mr-1 font-medium">{id}</span> <span className="text-muted">{text}</span>
    </>
  );
}
