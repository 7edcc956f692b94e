import type { ReactNode } from 'react';
import { capturesHref } from '@/app/(dashboard)/captures/params';
import { costsHref } from '@/app/(dashboard)/costs/params';
import { Card } from '@/components/ui/card';
import { Stat, Stats } from '@/components/ui/figures';
import { Notice } from '@/components/ui/notice';
import { TextLink } from '@/components/ui/text-link';
import { StatusIcon } from '@/components/ui/tone';
import { formatUsd } from '@/core/format/money';
import { formatCompact, formatCount, formatShare, plural, UNKNOWN } from '@/core/format/number';
import type { LintFinding } from '@/core/skills/lint/finding';
import type { SkillTokens } from '@/core/skills/skill-tokens';
import { costPerLoad, failureRate, isNeverLoaded, LISTING_DAYS, type SkillUsage } from '@/core/skills/usage';

interface SkillFiguresProps {
  tokens: SkillTokens;
  findings: LintFinding[];
  usage: SkillUsage | undefined;
  /** Only traffic has shown it, so its description and its files are not known. */
  seenOnly: boolean;
}

function LintStat({ findings }: { findings: LintFinding[] }): ReactNode {
  if (findings.length === 0) return <Stat label="Lint" value="Clean" hint="Nothing to fix" />;
  const errors = findings.filter(({ severity }) => severity === 'error').length;
  const value =
    errors > 0 ? <span className="text-bad">{plural(errors, 'error')}</span> : plural(findings.length, 'warning');
  return (
    <Stat
      label="Lint"
      value={value}
      hint={
        <a className="link" href="#lint">
          See what to fix
        </a>
      }
    />
  );
}

/** What the current version costs, and how real traffic uses the skill. */
export function SkillFigures({ tokens, findings, usage, seenOnly }: SkillFiguresProps): ReactNode {
  const { loaded, listed } = usage ?? {};
  const failing = loaded?.failing_captures.join(' ');
  const share =
    loaded &&
    `${loaded.failed} of ${loaded.examined < loaded.loads ? 'the last ' : ''}${plural(loaded.examined, 'load')}`;
  return (
    <>
      {usage && listed && isNeverLoaded(usage) && (
        <Notice tone="warn" title={`Listed on ${formatShare(listed.share)} of calls, and never loaded`}>
          Its listing took about {formatCompact(listed.tokens)} tokens ({formatUsd(listed.cost_usd)}) in the latest{' '}
          {LISTING_DAYS} days of traffic. Take it out of the listing, or describe it in the words that people ask with.
        </Notice>
      )}
      <Stats>
        <Stat
          label="Listing tokens"
          value={seenOnly ? UNKNOWN : formatCount(tokens.listing)}
          hint={listed ? `${formatUsd(listed.cost_usd)} in ${LISTING_DAYS} days` : 'Paid on every call'}
        />
        <Stat label="Body tokens" value={formatCount(tokens.body)} hint="Paid once it is loaded" />
        <Stat
          label="Loads"
          value={formatCount(loaded?.loads ?? 0)}
          hint={
            loaded ? (
              <TextLink href={capturesHref({ skill: usage?.name })}>See the captures</TextLink>
            ) : (
              'In real traffic'
            )
          }
        />
        <Stat
          label="Failing"
          value={formatShare(failureRate(loaded))}
          hint={failing ? <TextLink href={capturesHref({ q: failing })}>{share}</TextLink> : share}
        />
        <Stat
          label="Cost per load"
          value={costPerLoad(loaded) === undefined ? UNKNOWN : formatUsd(costPerLoad(loaded))}
          hint={loaded?.tokens_per_load ? `${formatCompact(loaded.tokens_per_load)} tokens` : undefined}
        />
        {loaded && (
          <Stat
            label="Cost"
            value={formatUsd(loaded.cost_usd)}
            hint={
              <TextLink href={costsHref({ skill: usage?.name, traffic: 'real', range: 'all' })}>
                While it was at work
              </TextLink>
            }
          />
        )}
        {!seenOnly && <LintStat findings={findings} />}
      </Stats>
    </>
  );
}

const MOST_FINDINGS = 30;

export function LintCard({ findings, version }: { findings: LintFinding[]; version: number }): ReactNode {
  if (findings.length === 0) return null;
  const errorsFirst = findings.toSorted((a, b) => a.severity.localeCompare(b.severity));
  return (
    <Card title="Lint" description={`What to fix in the SKILL.md of v${version}.`} flush>
      <ul id="lint" className="scroll-mt-20 divide-y">
        {errorsFirst.slice(0, MOST_FINDINGS).map(({ line, rule, severity, message, fix }) => (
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
        {findings.length > MOST_FINDINGS && (
          <li className="px-4 py-2.5 text-muted">
            And {plural(findings.length - MOST_FINDINGS, 'other')}, which skillgauge skills lint lists.
          </li>
        )}
      </ul>
    </Card>
  );
}
