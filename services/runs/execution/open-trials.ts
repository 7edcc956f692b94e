import type { Actor } from '@/core/access/actor';
import type { ModelClient } from '@/core/models/model-call';
import type { RunSpec } from '@/core/runs/run';
import { RunStop } from '@/core/runs/run-stop';
import type { SpendingMeter } from '@/core/runs/spending-meter';
import type { TrialOptions } from '@/core/tools/toolbox';
import type { RunRow } from '@/services/runs/run-rows';
import { withSite } from '@/services/runs/run-site';
import { checkEnvironment, openRun, redactorFor } from './environment';
import { createJudge } from './judge';
import { type RunTrials, trialRunner } from './run-trials';
import type { RunWatch } from './run-watch';
import { openReplay, type ReplayedTrial } from './trial-replay';
import { createTrialStore } from './trial-store';

/** A secret shorter than this could be a word of the provider's own JSON, so `redactWire` leaves it alone. */
const SHORTEST_ON_WIRE = 12;

export interface TrialSettings {
  /** Decides which tool calls an unreviewed skill may make. */
  refuse?: TrialOptions['refuse'];
  /** Wraps the agent and the judge, for a budget that spans several runs. */
  metered?: SpendingMeter['metered'];
  /** Trials whose replies this run's are given, for as long as their requests are the same. */
  replay?: readonly ReplayedTrial[];
}

/**
 * Opens a run's models and tools in this process, for as long as `use` runs trials with them. Commands and workers both
 * come this way. It throws if they cannot be opened, as with a missing key.
 */
export async function withOpenTrials(
  actor: Actor,
  { run, spec, watch, ...settings }: TrialSettings & { run: RunRow; spec: RunSpec; watch: RunWatch },
  use: (runTrials: RunTrials) => Promise<unknown>,
): Promise<void> {
  const { meter, signal, stop } = watch;
  const { refuse, replay, metered = (client) => client } = settings;
  const guarded = (client: ModelClient): ModelClient =>
    meter.metered({
      model: client.model,
      async call(call, callSignal) {
        const answer = await metered(client).call(call, callSignal);
        if (answer.failure?.kind === 'fatal') stop(new RunStop('error', answer.failure.message));
        return answer;
      },
    });

  await withSite(spec, async (site) => {
    const located = { ...spec, ...site };
    const { benchmark, connectors } = located;
    const needs = await checkEnvironment(site);
    const store = await createTrialStore(actor, run.id, stop);
    const opened = await openRun(actor, run, located, { ...needs, refuse });
    try {
      const judging = { run, meter: { metered: guarded }, store, redact: opened.toolbox.redact, signal };
      const judge = needs.judge && createJudge(actor, needs.judge, judging);
      const redactWire = redactorFor(benchmark, SHORTEST_ON_WIRE, connectors);
      const model = guarded(needs.model);
      const context = { ...opened, run, benchmark, model, judge, redactWire, price: meter.price, refuse, signal };
      const { redact } = opened.toolbox;
      const withReplay = await openReplay({ run, spec, needs, live: { model, judge }, redact, replay });
      await use(trialRunner(context, store, watch, withReplay));
    } finally {
      await opened.toolbox.close();
    }
  });
}
