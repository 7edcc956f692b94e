import type { ReactNode } from 'react';
import { Card } from '@/components/ui/card';
import { StatusIcon } from '@/components/ui/status-icon';
import { plural } from '@/core/format/number';
import type { LintFinding } from '@/core/skills/lint/finding';

const SHOWN = 30;

export function LintCard({ findings, version }: { findings: LintFinding[]; version: number }): ReactNode {
  if (findings.length === 0) return null;
  const errorsFirst = findings.toSorted((a, b) => a.severity.localeCompare(b.severity));
  return (
    <Card title="Lint" description={`What to fix in the SKILL.md of v${version}.`} flush>
      <ul id="lint" className="scroll-mt-20 divide-y">
        {errorsFirst.slice(0, SHOWN).map(({ line, rule, severity, message, fix }) => (
          <li key={`${line} ${message}`} className="flex gap-2.5 px-4 py-2.5">
            <StatusIcon tone={severity === 'error' ? 'bad' : 'warn'} label={severity} className="mt-0.5" />
            <div className="min-w-0 flex-1 wrap-anywhere">
              <p className="flex flex-wrap justify-between gap-x-4">
                <span className="font-medium">{message}</span>
                <span className="text-xs/5 text-muted">
                  Line {line} · {rule}
                </span>
              </p>
              <p className="text-muted">{fix}</p>
            </div>
          </li>
        ))}
        {findings.length > SHOWN && (
          <li className="px-4 py-2.5 text-muted">
            And {plural(findings.length - SHOWN, 'other')}, which skillgauge skills lint lists.
          </li>
        )}
      </ul>
    </Card>
  );
}
