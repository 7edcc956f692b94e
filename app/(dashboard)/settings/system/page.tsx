import { type ReactNode, Suspense } from 'react';
import { orNotFound } from '@/app/_server/outcomes';
import { requireActor } from '@/app/_server/require-actor';
import { withCode } from '@/components/text/with-code';
import { ActionButton } from '@/components/ui/action-button';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { Stat, Stats } from '@/components/ui/figures';
import { StatusIcon, TONE_TEXT, type Tone } from '@/components/ui/tone';
import { Time } from '@/components/viewer/time';
import type { Actor } from '@/core/access/actor';
import { formatCount, plural } from '@/core/format/number';
import type { Check } from '@/core/system/check';
import type { Health } from '@/core/system/health';
import { diagnose } from '@/services/system/doctor/diagnose';
import { getSystem, type SystemState } from '@/services/system/get-system';
import type { TroubledGateway } from '@/services/system/spool-health';
import { dismissLostCalls } from './actions';

type State = [label: string, tone: Tone];

const WORKER: Record<Health['worker'], State> = {
  ok: ['Taking jobs', 'good'],
  stalled: ['Stalled', 'bad'],
  not_started: ['Not started', 'warn'],
};
const QUEUE: Record<Health['queue'], State> = { ok: ['Keeping up', 'good'], stuck: ['Stuck', 'bad'] };
const SPOOL: Record<Health['spool'], State> = {
  ok: ['Keeping up', 'good'],
  stuck: ['Stuck', 'bad'],
  full: ['Full', 'bad'],
};

function shown([label, tone]: State): ReactNode {
  return <span className={TONE_TEXT[tone]}>{label}</span>;
}

function SystemFigures({ system: { health, backlog, jobs } }: { system: SystemState }): ReactNode {
  const waiting = jobs?.reduce((sum, counts) => sum + counts.waiting, 0);
  return (
    <Stats>
      <Stat label="Workers" value={shown(WORKER[health.worker])} hint={`${formatCount(backlog.workers)} running`} />
      <Stat
        label="Queue"
        value={shown(jobs ? QUEUE[health.queue] : ['No answer', 'bad'])}
        hint={
          waiting !== undefined && `${plural(backlog.trials_waiting, 'trial')} and ${plural(waiting, 'job')} waiting`
        }
      />
      <Stat label="Gateway spools" value={shown(SPOOL[health.spool])} hint="Where calls wait to be stored" />
      <Stat label="Calls not captured" value={formatCount(health.not_captured)} hint="Since last dismissed" />
    </Stats>
  );
}

const MOST_GATEWAYS = 50;

function TroubledGateways({ gateways }: { gateways: TroubledGateway[] }): ReactNode {
  const hasLosses = gateways.some(({ not_captured }) => not_captured > 0);
  return (
    <Card
      title="Gateways that lost calls or cannot store them"
      description="The calls passed, but lost ones are missing from captures and costs."
      actions={hasLosses && <ActionButton action={dismissLostCalls}>Dismiss the count</ActionButton>}
      flush
    >
      <ul className="divide-y">
        {gateways.slice(0, MOST_GATEWAYS).map(({ id, host, state, not_captured, lost_at, waiting, problem }) => (
          <li key={id} className="px-4 py-2.5 wrap-anywhere">
            <p className="flex flex-wrap items-center gap-x-3 gap-y-1">
              <span className="font-medium">{host ?? 'A gateway that has stopped'}</span>
              {state !== 'ok' && (
                <Badge tone="bad" icon>
                  {state === 'full' ? 'Losing calls' : 'Stuck'}
                </Badge>
              )}
              {lost_at && not_captured > 0 && (
                <span>
                  {plural(not_captured, 'call')} not captured, most recently <Time value={lost_at} />
                </span>
              )}
              {state !== 'ok' && waiting ? <span>{plural(waiting, 'call')} waiting</span> : null}
            </p>
            {problem && <p className="text-muted">{state === 'ok' ? `At the time: ${problem}` : problem}</p>}
          </li>
        ))}
        {gateways.length > MOST_GATEWAYS && (
          <li className="px-4 py-2.5 text-muted">And {plural(gateways.length - MOST_GATEWAYS, 'other')}.</li>
        )}
      </ul>
    </Card>
  );
}

const MARKS: Record<Check['status'], { tone: Tone; label: string }> = {
  ok: { tone: 'good', label: 'Fine' },
  warn: { tone: 'warn', label: 'Warning' },
  fail: { tone: 'bad', label: 'Failed' },
  skipped: { tone: 'neutral', label: 'Skipped' },
};

async function SetUpChecks({ actor }: { actor: Actor }): Promise<ReactNode> {
  return (
    <ul className="divide-y">
      {(await diagnose(actor)).map(({ name, status, detail, fix }) => (
        <li key={`${name} ${detail}`} className="flex flex-wrap gap-x-2.5 px-4 py-2.5">
          <StatusIcon {...MARKS[status]} className="mt-0.5" />
          <span className="w-36 font-medium">{name}</span>
          <div className="min-w-0 flex-1 basis-64 whitespace-pre-line wrap-anywhere">
            <p className={fix ? undefined : 'text-muted'}>{withCode(detail)}</p>
            {fix && <p className="text-muted">{withCode(fix)}</p>}
          </div>
        </li>
      ))}
    </ul>
  );
}

export default async function SystemPage(): Promise<ReactNode> {
  const actor = await requireActor();
  const system = await orNotFound(getSystem(actor));
  return (
    <>
      <SystemFigures system={system} />
      {system.gateways.length > 0 && <TroubledGateways gateways={system.gateways} />}
      <Card title="Set-up" description="What skillgauge doctor finds, on the machine that serves this page." flush>
        <Suspense fallback={<p className="px-4 py-3 text-muted">Checking…</p>}>
          <SetUpChecks actor={actor} />
        </Suspense>
      </Card>
    </>
  );
}
