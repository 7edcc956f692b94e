import clsx from 'clsx';
import type { ReactNode } from 'react';
import { TokenLines } from '@/components/context/token-split';
import { Badge } from '@/components/ui/badge';
import { TextLink } from '@/components/ui/text-link';
import { Time } from '@/components/viewer/time';
import { teamLabel } from '@/core/access/actor';
import { FINDING_LABELS, type Finding } from '@/core/context/findings/finding';
import { formatUsd, usdColumn } from '@/core/format/money';
import { formatCount, plural } from '@/core/format/number';
import { captureHref, sessionContextHref } from '@/core/links';
import { excerpt } from '@/core/text';
import { formatDay } from '@/core/time/time';

interface FindingHeadProps {
  finding: Finding;
  cost: string;
  /** Cuts each line short where it would wrap. */
  brief?: boolean;
  children: ReactNode;
}

/** A finding in two lines, with its monthly cost at the side. */
export function FindingHead({ finding, cost, brief, children }: FindingHeadProps): ReactNode {
  const { kind, tokens, calls, since, team, project, cost_usd, spent_usd } = finding;
  const fit = brief ? 'truncate' : 'wrap-anywhere';
  return (
    <div className="flex items-start justify-between gap-4">
      <div className="min-w-0">
        <div className={clsx('flex items-center gap-x-2', !brief && 'flex-wrap')}>
          <Badge tone={kind === 'bloat' ? 'warn' : 'neutral'}>{FINDING_LABELS[kind]}</Badge>
          <h3 className={clsx('min-w-0 font-medium', fit)}>{children}</h3>
        </div>
        <p className={clsx('mt-0.5 text-xs/5 text-muted', fit)}>
          {formatCount(tokens)} tokens on each of {plural(calls, 'call')} · since {formatDay(since)}
          {teamLabel(team)}
          {project && ` · project ${project}`}
        </p>
      </div>
      <p className="shrink-0 text-right tabular-nums">
        <span className="block font-semibold">{cost_usd === 0 ? 'No saving' : cost}</span>
        {cost_usd !== null && (
          <span className="text-xs text-muted">{cost_usd === 0 ? 'no recent cost' : 'a month'}</span>
        )}
        {!brief && spent_usd !== null && (
          <span className="block text-xs text-muted">{formatUsd(spent_usd)} in this range</span>
        )}
      </p>
    </div>
  );
}

function Evidence({
  finding: { evidence, sessions, team, last_seen, unpriced_calls },
}: {
  finding: Finding;
}): ReactNode {
  const last = evidence.length - 1;
  const usd = usdColumn(sessions.map(({ spent_usd }) => spent_usd));
  return (
    <>
      <p className="flex flex-wrap gap-x-3">
        <span className="font-medium">Evidence:</span>
        {evidence.map((id, index) => (
          <TextLink key={id} href={`${captureHref(id)}?tab=context`}>
            {index === 0 ? 'First capture' : index === last ? 'Latest capture' : `Capture ${index + 1}`}
          </TextLink>
        ))}
      </p>
      {sessions.length > 0 && (
        <p className="flex flex-wrap gap-x-3">
          <span className="font-medium">Costly sessions:</span>
          {sessions.map(({ session, spent_usd }) => (
            <TextLink key={session} href={sessionContextHref({ session, team })} title={session}>
              {excerpt(session, 9)} ({usd(spent_usd)})
            </TextLink>
          ))}
        </p>
      )}
      <p className="text-xs/5 text-muted">
        Last seen <Time value={last_seen} />.
        {unpriced_calls > 0 && ` No price is known for ${plural(unpriced_calls, 'call')}.`}
      </p>
    </>
  );
}

export function FindingList({ findings }: { findings: Finding[] }): ReactNode {
  const usd = usdColumn(findings.map(({ cost_usd }) => cost_usd));
  return (
    <ol aria-label="Findings" className="divide-y">
      {findings.map((finding) => (
        <li key={finding.id} id={finding.id} className="px-4 py-3 target:bg-subtle">
          <FindingHead finding={finding} cost={usd(finding.cost_usd)}>
            {finding.name}
          </FindingHead>
          <div className="mt-2 grid grid-cols-1 gap-x-8 gap-y-2 md:grid-cols-[minmax(0,3fr)_minmax(0,2fr)]">
            <div className="flex flex-col gap-1 wrap-anywhere">
              <p>{finding.summary}</p>
              <p>
                <span className="font-medium">Next step:</span> {finding.next_step}
              </p>
              <Evidence finding={finding} />
            </div>
            {finding.parts.length > 0 && (
              <div className="self-start rounded-md bg-subtle px-3 py-2 text-xs">
                <p className="mb-0.5 flex justify-between font-medium">
                  {finding.kind === 'unused_tools' ? 'Heaviest tools' : 'Heaviest parts'} <span>Tokens</span>
                </p>
                <TokenLines lines={finding.parts} most={4} />
              </div>
            )}
          </div>
        </li>
      ))}
    </ol>
  );
}
