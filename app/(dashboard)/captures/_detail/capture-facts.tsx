import type { ReactNode } from 'react';
import { capturesHref } from '@/app/(dashboard)/captures/params';
import { captureCost } from '@/components/capture/capture-line';
import { RunModel } from '@/components/capture/model-name';
import { Fact, Facts } from '@/components/ui/figures';
import { TextLink } from '@/components/ui/text-link';
import { Time } from '@/components/viewer/time';
import { ORIGIN_LABELS } from '@/core/captures/origin';
import type { CaptureDetail } from '@/core/captures/views';
import { formatCount, formatRatio, plural } from '@/core/format/number';
import { describeBilling } from '@/core/prices/price-gap';
import { formatDuration } from '@/core/time/duration';

/** Small print under a value; lines that do not apply are left out. */
function notes(...lines: (string | false | 0 | null)[]): ReactNode {
  return <span className="block text-xs whitespace-pre-line text-muted">{lines.filter(Boolean).join('\n')}</span>;
}

export function CaptureFacts({ capture }: { capture: CaptureDetail }): ReactNode {
  const { cache_read_tokens, cache_write_tokens, reasoning_tokens } = capture;
  const estimated = capture.usage_estimated && 'estimated';
  const unpriced = capture.cost_usd === null && capture.input_tokens !== null;
  return (
    <>
      <p className="mb-2.5 flex flex-wrap justify-between gap-x-4 border-b pb-2.5">
        <span className="min-w-0 font-medium">
          <RunModel run={{ ...capture, model: capture.model ?? capture.requested_model }} />
        </span>
        <span className="text-muted">
          <Time value={capture.timestamp} full />
        </span>
      </p>
      <Facts narrow>
        <Fact label="Input tokens">
          {formatCount(capture.input_tokens)}
          {notes(
            estimated,
            cache_read_tokens && `${formatCount(cache_read_tokens)} from cache`,
            cache_write_tokens && `${formatCount(cache_write_tokens)} to cache`,
          )}
        </Fact>
        <Fact label="Output tokens">
          {formatCount(capture.output_tokens)}
          {notes(estimated, reasoning_tokens && `${formatCount(reasoning_tokens)} reasoning`)}
        </Fact>
        <Fact label="Cost">
          {captureCost(capture)}
          {notes(!unpriced && estimated, ...describeBilling(capture.billing))}
        </Fact>
        <Fact label="Took">
          {capture.duration_ms === null ? (
            <span className="text-muted">Unknown</span>
          ) : (
            formatDuration(capture.duration_ms)
          )}
          {notes(capture.ttft_ms !== null && `first token ${formatDuration(capture.ttft_ms)}`)}
        </Fact>
        <Fact label="Score">
          {formatRatio(capture.score)}
          {notes(
            capture.tool_call_count > 0 &&
              capture.tool_score !== capture.score &&
              `tool score ${formatRatio(capture.tool_score)}`,
          )}
        </Fact>
      </Facts>
      {capture.replayed_calls > 0 && (
        <p className="mt-2.5 text-xs text-muted">
          Tokens and cost leave out {plural(capture.replayed_calls, 'replayed model call')}, for which nothing was paid.
        </p>
      )}
      {unpriced && (
        <p className="mt-2.5 text-xs text-muted wrap-anywhere">
          {capture.unpriced_reasons.join(' ')} <TextLink href="/settings">Add a price</TextLink>
        </p>
      )}
    </>
  );
}

/** Where a capture belongs. Each link leads to the others that belong there too. */
export function CaptureLabels({ capture }: { capture: CaptureDetail }): ReactNode {
  const { origin, team, project, user, session, run_id, record, prompt, trial } = capture;
  const labels = [
    { name: 'Origin', text: ORIGIN_LABELS[origin] },
    { name: 'Team', text: team, href: capturesHref({ team }) },
    { name: 'Project', text: project, href: capturesHref({ project }) },
    { name: 'User', text: user, href: capturesHref({ user }) },
    { name: 'Session', text: session, href: capturesHref({ session }) },
    { name: 'Run', text: run_id && (record?.run ?? run_id), href: `/runs/${run_id}` },
    { name: 'Prompt', text: prompt },
    { name: 'Trial', text: trial?.toString() },
    { name: 'See', text: run_id && 'the run’s captures', href: capturesHref({ run: run_id }) },
  ];
  return (
    <dl className="mt-3 flex flex-wrap gap-x-4 border-t pt-2 text-xs/6">
      {labels.map(
        ({ name, text, href }) =>
          text && (
            <div key={name} className="flex gap-1.5">
              <dt className="text-muted">{name}</dt>
              <dd title={text} className="max-w-40 truncate">
                {href ? <TextLink href={href}>{text}</TextLink> : text}
              </dd>
            </div>
          ),
      )}
    </dl>
  );
}
