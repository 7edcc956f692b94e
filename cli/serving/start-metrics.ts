import { isMainThread } from 'node:worker_threads';
import { AggregatorRegistry, Counter, Gauge, Histogram, Registry } from 'prom-client';
import { spoolLimitBytes } from '@/adapters/env';
import { type MetricSink, measure, setMetricSink } from '@/adapters/metrics/measure';
import { METRICS, type MetricDefinition, type MetricName } from '@/core/system/metrics';
import type { RoleName } from '@/core/system/roles';
import type { Gateway } from '@/gateway/start-gateway';

const BUCKETS = [0.01, 0.05, 0.25, 1, 5, 30, 300];

type Recorder = (labels: Record<string, string | number>, value: number | null) => void;

/** One thread's metrics, in a form that can be sent to another. */
export type Snapshot = object[];

export interface Usage {
  memory: NodeJS.MemoryUsage;
  cpu: NodeJS.CpuUsage;
}

const registry = new Registry();
const registers = [registry];
const beforeScrape: (() => void)[] = [];
const otherThreads: (() => Promise<Snapshot>)[] = [];
let dashboard: Usage | undefined;

function createRecorder(name: string, { type, help, labels: labelNames }: MetricDefinition): Recorder {
  const options = { name: `skillgauge_${name}`, help, labelNames, registers };
  if (type === 'counter') {
    const counter = new Counter(options);
    return (labels, value) => counter.inc(labels, value ?? 0);
  }
  if (type === 'histogram') {
    const histogram = new Histogram({ ...options, buckets: BUCKETS });
    return (labels, value) => histogram.observe(labels, value ?? 0);
  }
  const gauge = new Gauge(options);
  return (labels, value) => (value === null ? gauge.remove(labels) : gauge.set(labels, value));
}

/** Not prom-client's default set, whose event-loop monitor would wake an idle server a hundred times a second. */
function measureProcess(): void {
  const memory = new Gauge({ name: 'process_resident_memory_bytes', help: 'Resident memory', registers });
  const cpu = new Counter({ name: 'process_cpu_seconds_total', help: 'User and system CPU time', registers });
  const start = new Gauge({ name: 'process_start_time_seconds', help: 'Start, in seconds since 1970', registers });
  start.set(Math.round(performance.timeOrigin / 1000));
  onScrape(() => {
    const seconds = ({ user, system }: NodeJS.CpuUsage): number => (user + system) / 1e6;
    memory.set(process.memoryUsage.rss() + (dashboard?.memory.rss ?? 0));
    cpu.reset();
    cpu.inc(seconds(process.cpuUsage()) + (dashboard ? seconds(dashboard.cpu) : 0));
  });
}

/** Runs `update` before each scrape, so that a gauge costs nothing in between. */
function onScrape(update: () => void): void {
  beforeScrape.push(update);
}

export function includeThread(snapshot: () => Promise<Snapshot>): void {
  otherThreads.push(snapshot);
}

/** The dashboard's process counts as part of this one, as of its latest report. */
export function noteDashboardUsage(usage: Usage): void {
  dashboard = usage;
}

export function takeSnapshot(): Promise<Snapshot> {
  for (const update of beforeScrape) update();
  return registry.getMetricsAsJSON();
}

/** Makes `measure` count in this thread. A metric appears once it has been measured. */
export function startMetrics(role: RoleName): void {
  const recorders: Partial<Record<MetricName, Recorder>> = {};
  const sink: MetricSink = {
    record(name, labels, value) {
      recorders[name] ??= createRecorder(name, METRICS[name]);
      recorders[name](labels, value);
    },
    async expose() {
      const snapshots = [takeSnapshot(), ...otherThreads.map((snapshot) => snapshot().catch(() => []))];
      return AggregatorRegistry.aggregate(await Promise.all(snapshots)).metrics();
    },
  };
  registry.setDefaultLabels({ role });
  setMetricSink(sink);
  onScrape(() => measure('heap_used_bytes', {}, (dashboard?.memory ?? process.memoryUsage()).heapUsed));
  if (isMainThread) measureProcess();
}

export function observeGateway(gateway: Gateway): Gateway {
  // A counter that first appears above zero shows no increase, and so would set off no alert.
  for (const outcome of ['stored', 'rejected', 'lost']) measure('captures_total', { outcome }, 0);
  measure('spool_limit_bytes', {}, spoolLimitBytes());
  onScrape(() => {
    const { waiting, bytes, oldest_seconds } = gateway.status();
    measure('spool_calls', {}, waiting);
    measure('spool_bytes', {}, bytes);
    measure('spool_oldest_seconds', {}, oldest_seconds);
  });
  return gateway;
}
