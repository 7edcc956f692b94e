import type { ReactNode } from 'react';
import { RestoreVersionButton } from '@/app/(dashboard)/proposals/restore-version-button';
import { SimulatedBadge } from '@/components/capture/model-name';
import { Card } from '@/components/ui/card';
import { mostRelevantRun } from '@/core/comparisons/version-pairs';
import { skillHref } from '@/core/links';
import { isSimulatedModel } from '@/core/models/simulated';
import type { SkillView } from './load-skill';
import { type VersionRow, VersionTable } from './version-table';

export function VersionsCard({
  view: { skill, to, runs, runCounts },
  mayChange,
}: {
  view: SkillView;
  mayChange: boolean;
}): ReactNode {
  const { name, team } = skill;
  const rows = skill.versions.map((summary): VersionRow => {
    const { id, version } = summary;
    const count = runCounts.get(id) ?? 0;
    const latest = mostRelevantRun(runs, id);
    const current = version === skill.version;
    const restore = mayChange && !current && <RestoreVersionButton name={name} team={team} version={version} />;
    return { ...summary, href: skillHref({ name, team, to: version }), current, runs: count, latest, restore };
  });
  const simulated = rows.map(({ latest }) => latest?.model).find(isSimulatedModel);
  return (
    <Card
      title="Versions"
      description="Open one to see what it changed. The figures are from its latest run."
      actions={simulated && <SimulatedBadge model={simulated} />}
      flush
    >
      <VersionTable rows={rows} selectedId={to.id} />
    </Card>
  );
}
