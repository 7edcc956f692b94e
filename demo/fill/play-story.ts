import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { packagePath } from '@/adapters/package-files';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { SkillgaugeError } from '@/core/errors';
import type { Proposal } from '@/core/proposals/proposal';
import type { Run } from '@/core/runs/run';
import { FAULTS } from '@/demo/story/faults';
import { HISTORY } from '@/demo/story/history';
import { type Variant, variantText } from '@/demo/story/variant';
import { compareRuns } from '@/services/comparisons/compare-runs';
import { createLoop } from '@/services/loops/create-loop';
import { executeLoop } from '@/services/loops/execute-loop';
import { getLoop } from '@/services/loops/get-loop';
import { approveProposal } from '@/services/proposals/decide-proposal';
import { propose } from '@/services/proposals/propose';
import { runBenchmark } from '@/services/running/run-benchmark';

export interface Chapter {
  title: string;
  play(): Promise<unknown>;
}

/** The demo's history, as a user would make it: by editing skills, running benchmarks, and asking for fixes. */
export function storyChapters(workspace: string, signal: AbortSignal): Chapter[] {
  const benchmarkOf = (skill: string): string => join(workspace, 'skills', skill, 'benchmark.yaml');

  async function run(skill: string, version: number): Promise<Run> {
    const file = benchmarkOf(skill);
    const result = await runBenchmark(LOCAL_ACTOR, { file, name: `${skill}-v${version}` }, { signal });
    if (result.status === 'complete') return result;
    throw new SkillgaugeError('unavailable', `The sample run of ${skill} did not finish. ${result.stop_message}`);
  }

  async function runWith(variant: Variant, version: number = 1): Promise<Run> {
    const path = join('skills', variant.skill, 'SKILL.md');
    await writeFile(join(workspace, path), variantText(await readFile(packagePath(path), 'utf8'), variant));
    return run(variant.skill, version);
  }

  async function proposeFix(fault: Variant): Promise<Proposal> {
    const proposal = await propose(LOCAL_ACTOR, { run: (await runWith(fault)).id, skill: fault.skill }, { signal });
    if (proposal.status === 'pending') return proposal;
    throw new SkillgaugeError(
      'unavailable',
      `The sample fix for ${fault.skill} is ${proposal.status}. ${proposal.reason}`,
    );
  }

  const fixed = (fault: Variant): Chapter => ({
    title: `Fixing ${fault.skill} with an approved proposal`,
    async play() {
      await approveProposal(LOCAL_ACTOR, (await proposeFix(fault)).id);
      await run(fault.skill, 2);
    },
  });
  const waiting = (fault: Variant): Chapter => ({
    title: `Testing a fix for ${fault.skill}, for you to review`,
    play: () => proposeFix(fault),
  });
  const looped = (fault: Variant): Chapter => ({
    title: `Improving ${fault.skill} in a loop, for you to review`,
    async play() {
      await runWith(fault);
      const { id } = await createLoop(LOCAL_ACTOR, benchmarkOf(fault.skill), { target: 95 }, false);
      await executeLoop(LOCAL_ACTOR, id, signal);
      const { proposal, message, stop_reason } = await getLoop(LOCAL_ACTOR, id);
      if (proposal?.status === 'pending' && stop_reason === 'target') return;
      throw new SkillgaugeError(
        'unavailable',
        `The sample loop on ${fault.skill} fell short. ${message ?? stop_reason}`,
      );
    },
  });
  const left = (fault: Variant): Chapter => ({
    title: `Benchmarking ${fault.skill}, which is left for you to fix`,
    play: () => runWith(fault),
  });

  return [
    ...HISTORY.map((variant, index) => ({
      title: `Benchmarking ${variant.skill} v${index + 1}`,
      play: () => runWith(variant, index + 1),
    })),
    {
      title: 'Confirming the gain of v2 with fresh trials',
      // Five flips in one trial each could be chance, and would leave the first verdict that people see undecided.
      play: () =>
        compareRuns(LOCAL_ACTOR, {
          baseline: 'product-catalogue-v1',
          candidate: 'product-catalogue-v2',
          confirm: 'both',
          signal,
        }),
    },
    // Before returns-desk, whose benchmark loads this skill too.
    fixed(FAULTS.over_fetching),
    waiting(FAULTS.misrouting_description),
    looped(FAULTS.wrong_query_name),
    left(FAULTS.no_retry),
    left(FAULTS.missing_paging),
  ];
}
