import { groupBy } from '@/core/group-by';
import { agentName } from '@/core/runs/agent-name';
import type { RunListing } from '@/core/runs/run';
import type { Sides } from '@/core/runs/sides';

/** The runs that say something about a skill version: not those that had their connectors taken away. */
export function runsOfVersion(runs: RunListing[], versionId: string): RunListing[] {
  return runs.filter(
    ({ skills, variant }) => variant !== 'no connectors' && skills.some(({ version_id }) => version_id === versionId),
  );
}

/** A run that went beside the main one with another model or agent has that as its variant. */
function isSideModel({ variant, model, agent }: RunListing): boolean {
  return variant !== null && [model, agent, `${agent} on ${model}`].includes(variant);
}

/** Of `runs`, newest first, the complete one that says most about a version: its own benchmark's, with the main model. */
export function mostRelevantRun(runs: RunListing[], versionId: string): RunListing | undefined {
  return runsOfVersion(runs, versionId)
    .filter(({ status }) => status === 'complete')
    .sort((a, b) => a.skills.length - b.skills.length || +isSideModel(a) - +isSideModel(b))[0];
}

/** Lower is fairer. Each drawback outweighs all those after it. */
function unfairness({ baseline, candidate }: Sides<RunListing>): number {
  const changed = candidate.skills.filter(
    (skill) => !baseline.skills.some(({ version_id }) => version_id === skill.version_id),
  );
  const drawbacks = [
    baseline.model !== candidate.model || agentName(baseline) !== agentName(candidate),
    changed.length > 1,
    isSideModel(candidate),
    candidate.baseline_id !== baseline.id,
    // A later run that proves nothing must not hide what an earlier one established.
    candidate.verdict === 'inconclusive',
  ];
  return drawbacks.reduce((total, holds) => 2 * total + +holds, 0);
}

/**
 * For each benchmark that has run both versions to the end, the two runs that differ least in anything else, and of
 * those the newest. `runs` are newest first. The benchmark with the fewest skills leads, as the skill's own.
 */
export function versionPairs(runs: RunListing[], versionIds: Sides<string>): Array<Sides<RunListing>> {
  const complete = runs.filter(({ status }) => status === 'complete');
  return [...groupBy(complete, (run) => run.benchmark_id).values()]
    .flatMap((group) => {
      const baselines = runsOfVersion(group, versionIds.baseline);
      const pairs = runsOfVersion(group, versionIds.candidate).flatMap((candidate) =>
        baselines.map((baseline) => ({ baseline, candidate })),
      );
      if (pairs.length === 0) return [];
      return pairs.reduce((best, pair) => (unfairness(pair) < unfairness(best) ? pair : best));
    })
    .sort((a, b) => a.candidate.skills.length - b.candidate.skills.length);
}
