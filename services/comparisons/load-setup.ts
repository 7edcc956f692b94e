import { readCapture } from '@/core/captures/read-capture';
import type { Setup } from '@/core/comparisons/differences';
import type { RunWithTrials } from '@/services/runs/get-run';
import { loadTrialRecords } from '@/services/runs/load-trial-records';
import { loadSpec } from '@/services/runs/run-rows';

/** `sampleId` is the capture whose request stands for the run's. */
export async function loadSetup({ run, trials }: RunWithTrials, sampleId: string | undefined): Promise<Setup> {
  const [spec, records] = await Promise.all([
    run.origin === 'executed' ? loadSpec(run) : null,
    loadTrialRecords(sampleId === undefined ? [] : [{ capture_id: sampleId }]),
  ]);
  const [record] = records.values();
  const request = record ? (readCapture(record).exchanges[0]?.request ?? null) : null;
  const { model, agent, agent_version } = run;
  const without_skills = run.origin !== 'imported' && run.skills.length === 0;
  return { model, agent, agent_version, trials, without_skills, benchmark: spec?.benchmark ?? null, request };
}
