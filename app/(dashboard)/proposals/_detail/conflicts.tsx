import type { ReactNode } from 'react';
import { CodeBlock } from '@/components/text/code-block';
import { Card } from '@/components/ui/card';
import type { Conflict } from '@/core/proposals/proposal';

export function Conflicts({ conflicts, baseVersion }: { conflicts: Conflict[]; baseVersion: number }): ReactNode {
  if (conflicts.length === 0) return null;
  const sides = [
    ['base', `In v${baseVersion}`],
    ['current', 'In the current version'],
    ['proposed', 'In this proposal'],
  ] as const;
  return (
    <Card
      title="Conflicts"
      description="The current version and this proposal change the same lines of SKILL.md."
      flush
    >
      <ul className="divide-y">
        {conflicts.map((conflict) => (
          <li key={conflict.line} className="grid gap-x-3 gap-y-2 px-4 py-3 lg:grid-cols-3">
            <p className="font-medium lg:col-span-3">Line {conflict.line}</p>
            {sides.map(([side, label]) => (
              <div key={side} className="min-w-0">
                <p className="mb-1 text-xs text-muted">{label}</p>
                {conflict[side] ? <CodeBlock code={conflict[side]} /> : <p className="py-2 text-muted">Nothing</p>}
              </div>
            ))}
          </li>
        ))}
      </ul>
    </Card>
  );
}
