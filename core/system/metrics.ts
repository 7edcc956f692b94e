export interface MetricDefinition {
  type: 'counter' | 'gauge' | 'histogram';
  help: string;
  labels: readonly string[];
}

/** Each is exposed as `skillgauge_NAME`. No label takes a value that a caller can choose, such as a team or a model. */
export const METRICS = {
  http_requests_total: { type: 'counter', help: 'Requests to the dashboard', labels: ['method', 'route', 'status'] },
  http_request_seconds: { type: 'histogram', help: 'Time to the end of the answer', labels: ['route'] },
  relayed_calls_total: { type: 'counter', help: 'Calls to the gateway', labels: ['provider', 'outcome'] },
  captures_total: { type: 'counter', help: 'Captures, by what became of them', labels: ['outcome'] },
  spool_calls: { type: 'gauge', help: 'Calls that wait in the spool', labels: [] },
  spool_bytes: { type: 'gauge', help: 'Size of the calls that wait in the spool', labels: [] },
  spool_limit_bytes: { type: 'gauge', help: 'The most that the spool may hold', labels: [] },
  spool_oldest_seconds: { type: 'gauge', help: 'Age of the oldest call in the spool', labels: [] },
  jobs_total: { type: 'counter', help: 'Jobs that ended', labels: ['queue', 'outcome'] },
  job_seconds: { type: 'histogram', help: 'Time that a job took', labels: ['queue'] },
  trials_total: { type: 'counter', help: 'Trials that were executed', labels: ['outcome'] },
  queue_jobs: { type: 'gauge', help: 'Jobs in the queue, for all workers', labels: ['queue', 'state'] },
  trials_waiting: { type: 'gauge', help: 'Trials of queued and running runs that are not yet stored', labels: [] },
  workers: { type: 'gauge', help: 'Workers that are alive', labels: [] },
  worker_heartbeat_age_seconds: { type: 'gauge', help: 'Time since any worker showed that it takes jobs', labels: [] },
  calls_not_captured: { type: 'gauge', help: 'Calls that any gateway lost, until an admin dismisses them', labels: [] },
  healthy: { type: 'gauge', help: '1 while this part of the installation makes progress', labels: ['part'] },
  heap_used_bytes: { type: 'gauge', help: "JavaScript heap of the role's thread", labels: [] },
} as const satisfies Record<string, MetricDefinition>;

export type MetricName = keyof typeof METRICS;
export type MetricLabels<Name extends MetricName> = Record<(typeof METRICS)[Name]['labels'][number], string | number>;
