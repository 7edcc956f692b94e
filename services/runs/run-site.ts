import { workspaceRoot } from '@/adapters/env';
import { loadSettings } from '@/adapters/files/workspace';
import type { Benchmark } from '@/core/benchmarks/benchmark';
import type { Registry } from '@/core/connectors/connector';
import type { Environment } from '@/core/connectors/variables';
import type { Revision, RunSpec } from '@/core/runs/run';

/** From where, and with what, a run's programs start. */
export interface RunSite extends Pick<RunSpec, 'benchmark' | 'folder'> {
  /** Where the workspace's connectors start. */
  workspace: string;
  connectors: Registry;
  env: Environment;
}

export type SiteSpec = Pick<RunSpec, 'benchmark' | 'folder' | 'revision'>;

/** The work tree as it is now. */
export function siteHere({ benchmark, folder }: SiteSpec): RunSite {
  return { benchmark, folder, workspace: workspaceRoot(), connectors: loadSettings().connectors, env: process.env };
}

/** Gives `use` the work tree, or a temporary checkout of the commit that the run has pinned, which lasts until `use` ends. */
export async function withSite<Result>(spec: SiteSpec, use: (site: RunSite) => Promise<Result>): Promise<Result> {
  const { revision } = spec;
  return revision ? (await import('./revision-site')).withSiteAt(revision, siteHere(spec), use) : use(siteHere(spec));
}

/**
 * What a new run pins so that its programs are the same whenever it is executed: the commit of `ref`, or with none the
 * work tree's. Most benchmarks have no program, and need no git.
 */
export async function pinRevision(benchmark: Benchmark, folder: string, at?: Revision): Promise<Revision | undefined> {
  if (benchmark.connectors.length === 0 && typeof benchmark.agent !== 'object') return undefined;
  const { headRevision, needsRevision } = await import('./revision-site');
  const site = siteHere({ benchmark, folder });
  if (at === undefined) return headRevision(site);
  return (await needsRevision(at, site)) ? at : undefined;
}
