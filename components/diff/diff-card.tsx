'use client';

import { parseAsStringLiteral, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { Segmented } from '@/components/ui/segmented';
import { plural } from '@/core/format/number';
import type { SkillDiff } from '@/core/skills/skill-diff';
import { DIFF_LAYOUTS, FileDiffView, LineCounts } from './file-diff-view';

const OPEN_FILES = 5;

const LAYOUTS = [
  { value: 'split', label: 'Side by side' },
  { value: 'unified', label: 'Unified' },
] as const;

interface DiffCardProps {
  title: string;
  diff: SkillDiff;
  /** The newer text of the first file, SKILL.md, which lets its unchanged stretches be unfolded. */
  text?: string;
  /** The paths of the files to mark as scripts. They are never folded away. */
  scripts?: string[];
  /** A line under the counts, such as the change in tokens. */
  note?: string;
  actions?: ReactNode;
}

/** What changed in a skill's files, down to the word. Give it a `key` where it may be handed another diff. */
export function DiffCard({ title, diff, text, scripts = [], note, actions }: DiffCardProps): ReactNode {
  const [layout, setLayout] = useQueryState('layout', parseAsStringLiteral(DIFF_LAYOUTS).withDefault('split'));
  const changed = diff.files.length > 0;
  const description = changed && (
    <>
      {plural(diff.files.length, 'file')} changed <LineCounts {...diff} />
      {note && <span className="block">{note}</span>}
    </>
  );
  const controls = (
    <>
      {actions}
      {changed && (
        <span className="max-sm:hidden">
          <Segmented label="Diff layout" options={LAYOUTS} value={layout} onChange={setLayout} />
        </span>
      )}
    </>
  );
  return (
    <Card title={title} description={description} actions={controls} flush>
      <div className="@container divide-y">
        {diff.files.map((file, index) => (
          <FileDiffView
            key={file.path}
            file={file}
            layout={layout}
            text={index === 0 && /^skill\.md$/i.test(file.path) ? text : undefined}
            badge={scripts.includes(file.path) && <Badge tone="warn">Script</Badge>}
            defaultOpen={index < OPEN_FILES || scripts.includes(file.path)}
          />
        ))}
        {!changed && <p className="px-4 py-6 text-center text-muted">The text is the same in both.</p>}
      </div>
    </Card>
  );
}
