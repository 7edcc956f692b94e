import { ArrowRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { SimulatedBadge } from '@/components/capture/model-name';
import { UrlSelect } from '@/components/filters/url-controls';
import { Card } from '@/components/ui/card';
import { mostRelevantRun } from '@/core/comparisons/version-pairs';
import { skillHref } from '@/core/links';
import { isSimulatedModel } from '@/core/models/simulated';
import type { SkillView } from './load-skill';
import { RestoreVersionButton } from './restore-version-button';
import { type VersionRow, VersionTable } from './version-table';

export function VersionPicker({ view: { skill, from, to } }: { view: SkillView }): ReactNode {
  if (skill.versions.length < 2) return null;
  const options = skill.versions.map(({ version }) => ({
    value: String(version),
    label: `v${version}${version === skill.version && !skill.seen_in_traffic ? ' (current)' : ''}`,
  }));
  return (
    <>
      <UrlSelect
        param="from"
        label="From version"
        options={[...options, { value: '0', label: 'Text only' }]}
        value={String(from?.version ?? 0)}
      />
      <ArrowRight className="text-muted" />
      <UrlSelect param="to" label="To version" options={options} value={String(to.version)} />
    </>
  );
}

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
    const current = version === skill.version && !skill.seen_in_traffic;
    const restore = mayChange && !current && !summary.seen_in_traffic && (
      <RestoreVersionButton name={name} team={team} version={version} />
    );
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
