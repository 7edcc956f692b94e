import { isDeepStrictEqual } from 'node:util';
import type { Benchmark } from '@/core/benchmarks/benchmark';
import { needsSandbox } from '@/core/benchmarks/trial-folder';
import { evidentProvider } from '@/core/models/model-name';
import type { Settings } from '@/core/settings/settings';

/** The settings on which a run of the benchmark depends. Prices are not among them, since both sides get today's. */
function settingsUsed(settings: Settings, benchmark: Benchmark, usesDefaultModel: boolean): unknown[] {
  const models = [...benchmark.models, benchmark.judge_model ?? benchmark.model];
  const providers = new Set(models.flatMap((model) => [model.split('/')[0], evidentProvider(model)]));
  const entries = (map: object, isUsed: (key: string) => boolean): object =>
    Object.fromEntries(Object.entries(map).filter(([key]) => isUsed(key)));
  return [
    usesDefaultModel && settings.model,
    entries(settings.providers, (name) => providers.has(name)),
    entries(settings.connectors, (name) => benchmark.connectors.some((one) => one.name === name && !one.connector)),
    needsSandbox(benchmark, settings.connectors) && settings.sandbox,
  ];
}

/** Whether a change of `skillgauge.yaml` can alter a benchmark's runs. An evals.json uses the default model. */
export function settingsReach(
  before: Settings,
  after: Settings,
  benchmark: Benchmark,
  usesDefaultModel: boolean,
): boolean {
  const [old, current] = [before, after].map((settings) => settingsUsed(settings, benchmark, usesDefaultModel));
  return !isDeepStrictEqual(old, current);
}
