import type { MetricLabels, MetricName } from '@/core/system/metrics';

export interface MetricSink {
  /** Null withdraws a gauge whose value is not known just now. */
  record(name: MetricName, labels: Record<string, string | number>, value: number | null): void;
  /** In Prometheus's text format, with those of this process's other roles. */
  expose(): Promise<string>;
}

export const METRICS_CONTENT_TYPE = 'text/plain; version=0.0.4; charset=utf-8';

// The dashboard is a bundle of its own, and reaches the server's registry through this.
const holder = globalThis as { skillgaugeMetrics?: MetricSink };

/** Only servers set one. Elsewhere measuring does nothing, and loads nothing. */
export function setMetricSink(sink: MetricSink): void {
  holder.skillgaugeMetrics = sink;
}

/** Adds to a counter, sets a gauge or observes in a histogram. */
export function measure<Name extends MetricName>(
  name: Name,
  labels: MetricLabels<Name>,
  value: number | null = 1,
): void {
  holder.skillgaugeMetrics?.record(name, labels, value);
}

export async function exposeMetrics(): Promise<string> {
  return (await holder.skillgaugeMetrics?.expose()) ?? '';
}
