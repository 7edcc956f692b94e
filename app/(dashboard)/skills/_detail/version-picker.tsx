import { ArrowRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { UrlSelect } from '@/components/filters/url-controls';
import type { SkillView } from './load-skill';

export function VersionPicker({ view: { skill, from, to } }: { view: SkillView }): ReactNode {
  if (skill.versions.length < 2) return null;
  const options = skill.versions.map(({ version }) => ({
    value: String(version),
    label: `v${version}${version === skill.version ? ' (current)' : ''}`,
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
