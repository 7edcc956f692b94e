import type { ReactNode } from 'react';
import { WorkerNotice } from '@/app/(dashboard)/runs/worker-notice';
import { SimulatedBadge } from '@/components/capture/model-name';
import { InlineCode } from '@/components/text/code-block';
import { Badge } from '@/components/ui/badge';
import { Disclosure } from '@/components/ui/disclosure';
import { Notice } from '@/components/ui/notice';
import { Progress } from '@/components/ui/progress';
import { AutoRefresh } from '@/components/ui/refresh';
import { TextLink } from '@/components/ui/text-link';
import type { Tone } from '@/components/ui/tone';
import { Time } from '@/components/viewer/time';
import type { Draft, DraftTest } from '@/core/drafts/draft';
import {
  describeSpend,
  describeTests,
  isUnderWay,
  KIND_LABELS,
  OUTCOME_LABELS,
  STAGE_LABELS,
} from '@/core/drafts/wording';
import { plural } from '@/core/format/number';
import { captureHref } from '@/core/links';

/** In the order in which they need a look. */
const TONES: Record<DraftTest['outcome'], Tone> = {
  fails: 'bad',
  passes_without_skill: 'warn',
  passes: 'good',
  waiting: 'neutral',
  dropped: 'neutral',
};

const RECENT_MS = 3_600_000;

function TestRow({ test: { kind, text, outcome, note, capture_id } }: { test: DraftTest }): ReactNode {
  return (
    <li className="flex flex-wrap items-start gap-x-4 gap-y-1 py-2">
      <span className="w-28 shrink-0 text-muted">{KIND_LABELS[kind]}</span>
      <div className="min-w-0 flex-1 basis-64 wrap-anywhere">
        <p className="line-clamp-3">{capture_id ? <TextLink href={captureHref(capture_id)}>{text}</TextLink> : text}</p>
        {note && <p className="text-xs text-muted">{note}</p>}
      </div>
      <Badge tone={TONES[outcome]}>{OUTCOME_LABELS[outcome]}</Badge>
    </li>
  );
}

/** A draft's progress, why it stopped, or what came of each of its tests. */
export function DraftResult({ draft }: { draft: Draft }): ReactNode {
  const { status, stage, message, file, tests, real_uses, drafter_model, version, created_at } = draft;
  if (isUnderWay(draft)) {
    const stages = Object.keys(STAGE_LABELS);
    return (
      <>
        <AutoRefresh everyMs={1500} />
        {status === 'queued' && <WorkerNotice team={draft.team} />}
        <Progress label="Draft" value={status === 'queued' ? null : (stages.indexOf(stage) + 0.5) / stages.length} />
        <p role="status">{status === 'queued' ? 'In the queue' : STAGE_LABELS[stage]}…</p>
      </>
    );
  }
  if (status !== 'complete') {
    return (
      <Notice tone={status === 'error' ? 'bad' : 'warn'} title="The draft stopped, and no file was written">
        {message} {describeSpend(draft)}{' '}
        {tests.length > 0 && 'You can continue it without paying again for finished trials.'}
      </Notice>
    );
  }
  const order = Object.keys(TONES);
  const sorted = tests.toSorted((a, b) => order.indexOf(a.outcome) - order.indexOf(b.outcome));
  return (
    <>
      <div role="status" className="wrap-anywhere">
        {tests.length > 0 && <p className="font-medium">{describeTests(tests)}</p>}
        <p className="text-muted">
          {drafter_model} <SimulatedBadge model={drafter_model} /> drafted{' '}
          {file ? <InlineCode>{file}</InlineCode> : 'tests'} from v{version}
          {real_uses > 0 && ` and ${plural(real_uses, 'sample')} of real use`}, <Time value={created_at} />.{' '}
          {describeSpend(draft)}
          {file && ' Read the tests before you rely on them.'}
        </p>
      </div>
      {tests.length > 0 && (
        <Disclosure summary="Outcome of each test" defaultOpen={Date.now() - +created_at < RECENT_MS}>
          <ul className="divide-y">
            {sorted.map((test) => (
              <TestRow key={test.id} test={test} />
            ))}
          </ul>
        </Disclosure>
      )}
    </>
  );
}
