import type { ReactNode } from 'react';
import { Stat, Stats } from '@/components/ui/stat';
import { TONE_TEXT, type Tone } from '@/components/ui/tone';
import { formatCount, plural } from '@/core/format/number';
import type { Health } from '@/core/system/health';
import type { SystemState } from '@/services/system/get-system';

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

export function SystemFigures({ system: { health, backlog, jobs } }: { system: SystemState }): ReactNode {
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
