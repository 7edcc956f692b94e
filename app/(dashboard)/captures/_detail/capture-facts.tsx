import Link from 'next/link';
import type { ReactNode } from 'react';
import { capturesHref } from '@/app/(dashboard)/captures/params';
import { captureCost } from '@/components/capture/capture-line';
import { SimulatedBadge } from '@/components/capture/model-name';
import { Fact, Facts } from '@/components/ui/facts';
import { Time } from '@/components/viewer/time';
import type { CaptureDetail } from '@/core/capture/views';
import { formatDuration } from '@/core/format/duration';
import { formatCount, formatRatio } from '@/core/format/number';
import { ORIGIN_LABELS } from '@/core/format/origin';
import { isSimulatedModel } from '@/core/format/simulated';

/** Small print under a value; lines that do not apply are left out. */
function notes(...lines: (string | false | 0 | null)[]): ReactNode {
  return <span className="block text-xs whitespace-pre-line text-muted">{lines.filter(Boolean).join('\n')}</span>;
}

function linkTo(href: string, text: string): ReactNode {
  return (
    <Link href={href} prefetch={false} title={text} className="link block truncate">
      {text}
    </Link>
  );
}

export function CaptureFacts({ capture }: { capture: CaptureDetail }): ReactNode {
  const { cache_read_tokens, cache_write_tokens, reasoning_tokens, team, project, user, session, run_id } = capture;
  const model = capture.model ?? capture.requested_model;
  const estimated = capture.usage_estimated && 'estimated';
  const unpriced = capture.cost_usd === null && capture.input_tokens !== null;
  return (
    <Facts>
      <Fact label="Model">
        {model ?? 'None named'} {isSimulatedModel(model) && <SimulatedBadge />}
      </Fact>
      <Fact label="Input tokens">
        {formatCount(capture.input_tokens)}
        {notes(
          estimated,
          cache_read_tokens && `${formatCount(cache_read_tokens)} read from cache`,
          cache_write_tokens && `${formatCount(cache_write_tokens)} written to cache`,
        )}
      </Fact>
      <Fact label="Output tokens">
        {formatCount(capture.output_tokens)}
        {notes(estimated, reasoning_tokens && `${formatCount(reasoning_tokens)} reasoning`)}
      </Fact>
      <Fact label="Cost">
        {captureCost(capture)}
        {unpriced ? <span className="text-xs">{linkTo('/settings', 'Add a price')}</span> : notes(estimated)}
      </Fact>
      <Fact label="Time">
        <Time value={capture.timestamp} full />
      </Fact>
      <Fact label="Took">{capture.duration_ms !== null && formatDuration(capture.duration_ms)}</Fact>
      <Fact label="Time to first token">{capture.ttft_ms !== null && formatDuration(capture.ttft_ms)}</Fact>
      <Fact label="Score">
        {formatRatio(capture.score)}
        {notes(
          capture.tool_call_count > 0 &&
            capture.tool_score !== capture.score &&
            `tool score ${formatRatio(capture.tool_score)}`,
        )}
      </Fact>
      <Fact label="Origin">{ORIGIN_LABELS[capture.origin]}</Fact>
      <Fact label="Team">{linkTo(capturesHref({ team }), team)}</Fact>
      <Fact label="Project">{project && linkTo(capturesHref({ project }), project)}</Fact>
      <Fact label="User">{user && linkTo(capturesHref({ user }), user)}</Fact>
      <Fact label="Session">{linkTo(capturesHref({ session }), session)}</Fact>
      {run_id && (
        <Fact label="Run">
          {linkTo(`/runs/${run_id}`, capture.record?.run ?? run_id)}

          <span className="text-xs">{linkTo(capturesHref({ run: run_id }), 'All its captures')}</span>
        </Fact>
      )}
      <Fact label="Prompt">
        {capture.prompt && (
          <>
            {capture.prompt}
            {notes(capture.trial !== null && `trial ${capture.trial}`)}
          </>
        )}
      </Fact>
    </Facts>
  );
}
